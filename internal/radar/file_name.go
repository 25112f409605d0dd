package radar

import "strings"

// fileExtensions are those of documents and downloads. Pictures are left out, as galleries link to them.
const fileExtensions = " pdf doc docx xls xlsx xlsm ppt pptx odt ods odp rtf csv tsv txt epub ics ofd wps et dps caj dwg" +
	" zip rar 7z gz tgz bz2 xz zst tar iso img bin exe msi msix dmg pkg deb rpm apk ipa appimage jar whl torrent mp3 m4a mp4 "

// MaxExtension is the length of the longest extension of a file, with its dot.
const MaxExtension = len(".appimage")

// NamesFile reports whether a name or a path ends like that of a document, an archive or an installer.
func NamesFile(name string) bool {
	dot := strings.LastIndexByte(name, '.')
	if dot < 0 || len(name)-dot > MaxExtension || strings.Contains(name[dot:], " ") {
		return false
	}
	return strings.Contains(fileExtensions, " "+strings.ToLower(name[dot+1:])+" ")
}
