package suggest

import (
	"plfm-radar/internal/extract"
	"plfm-radar/internal/radar"
	"plfm-radar/internal/radar/lazy"
)

// Outage is the code of an error page, a maintenance page and an API's error object.
const Outage = "outage"

const (
	outageTitles = `(?:http |error )?(?:404|410|5\d\d)(?:[ :–-]+(?:error|not found|page not found|gone|bad gateway|gateway time-?out|` +
		`internal server error|service (?:temporarily )?unavailable))?|(?:an? )?(?:internal |application |server |database |runtime )*error|` +
		`(?:page )?not found|bad gateway|gateway time-?out|service (?:temporarily )?unavailable|(?:site |website )?(?:under|down for) maintenance|` +
		`we(?:'|’| wi)ll be (?:right )?back(?: soon| shortly)?|(?:oops[!,.]* )?something went wrong|` +
		`(?:系统|网站|站点|服务器)(?:正在)?(?:升级)?(?:维护|升级)中|(?:系统|服务器)(?:内部)?(?:错误|繁忙|异常)|` +
		`页面(?:不存在|未找到|找不到了?)|出错[了啦]`
	outageSentences = `(?:error:? )?(?:could not|couldn.t|cannot|can.t|unable to|failed to) connect to|error establishing a|` +
		`an? (?:unexpected |internal )?error (?:has )?occurred|(?:sorry, )?something went wrong|(?:fatal error|sqlstate|traceback)\b|` +
		`(?:we are|we.re|(?:the |this |our )?(?:web)?site is) (?:currently |temporarily )?(?:down for|undergoing|under) (?:scheduled )?maintenance|` +
		`(?:the |this )?page (?:you .{1,30} )?(?:was not|could not be|cannot be|can.t be) found|briefly unavailable for scheduled|` +
		`(?:系统|网站|站点|服务器?)(?:正在)?(?:升级)?(?:繁忙|维护中|升级中|开小差)|` +
		`数据库连接(?:失败|错误)|.{0,8}页面(?:不存在|已删除|找不到|走丢)`
)

var outageWords = lazy.Regexp(`(?im)^(?:` + outageTitles + `)\W*$|` + outageSentences + `|` +
	`\b(?:errors?\b|exception\b|maintenance|(?:temporarily|currently|service) (?:unavailable|offline)|try again|timed out|` +
	`too many (?:connections|requests)|rate limit|technical (?:difficulties|problems?|issues?)|back (?:soon|shortly)|not found|` +
	`(?:could not|couldn.t|cannot|can.t|unable to|failed to) (?:be )?(?:load|display|process|find|reach)|server is (?:too )?busy|` +
	`welcome to nginx|default (?:web ?)?page|(?:account|site) (?:has been |is )?suspended|domain (?:has expired|is for sale)|` +
	`wartung|fehler|nicht gefunden|erreur|introuvable|mantenimiento|manutenção|manutenzione|onderhoud)|` +
	`稍[后候後]|维护|維護|错误|錯誤|出错|异常|超时|故障|繁忙|加载失败|无法访问|系统升级|正在升级|` +
	`メンテナンス|エラー|технические работы|ошибка`)

// TellsOfOutage reports whether a text has the words of an error or of maintenance.
// Ordinary pages have them too, so it is for the few lines that stand where a page's content was.
func TellsOfOutage(text string) bool { return outageWords().MatchString(text) }

var crashOpening = lazy.Regexp(`^(?:(?:Fatal|Parse) error ?:|Warning ?: \w+\(\)|Traceback \(most|Server Error in '|HTTP Status 5\d\d|` +
	`Whitelabel Error|(?:[a-z]+\.)+\w+Exception\b|\w+(?:Error|Exception) at /|SQLSTATE\[)`)

// OpensWithCrash reports whether a text begins as a web framework's report of a crash does, which may be of any length.
func OpensWithCrash(text string) bool { return crashOpening().MatchString(text) }

// OutageSaying is the defect of a site that gives an error in the quoted words.
func OutageSaying(quote string) extract.Defect {
	return extract.Defect{Code: Outage, Phrase: radar.Say("the site answered with an error: %s", "网站返回了错误：%s", quote)}
}
