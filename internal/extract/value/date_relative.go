package value

import (
	"strconv"
	"strings"
	"time"

	"plfm-radar/internal/radar/lazy"
)

// unit is a stretch of time, with its names. Months and years are taken at their mean length.
type unit struct {
	length time.Duration
	names  wordList
}

const dayLength, monthLength, yearLength = 24 * time.Hour, 730 * time.Hour, 8766 * time.Hour

var units = [...]unit{
	{time.Second, "秒|秒钟|秒鐘|초|s|sec|secs|second|seconds|sek|sekunde|sekunden|seconde|secondes|seconden|segundo|segundos|" +
		"secondi|sekund|sekundy|секунд|секунды|секунду"},
	{time.Minute, "分|分钟|分鐘|분|m|min|mins|minute|minutes|minuten|minuut|minuto|minutos|minuti|minut|minuty|мин|минут|минуты|минуту"},
	{time.Hour, "小时|小時|钟头|時間|시간|h|hr|hrs|hour|hours|std|stunde|stunden|heure|heures|hora|horas|ora|ore|uur|godz|godzin|" +
		"godziny|ч|час|часа|часов"},
	{dayLength, "天|日|일|d|day|days|tag|tagen|j|jour|jours|día|días|dia|dias|giorno|giorni|dag|dagen|dzień|dni|день|дня|дней"},
	{7 * dayLength, "周|週|週間|星期|礼拜|주|w|wk|wks|week|weeks|woche|wochen|semaine|semaines|semana|semanas|settimana|settimane|" +
		"weken|tygodnie|tygodni|неделю|недели|недель"},
	{monthLength, "月|ヶ月|か月|カ月|개월|mo|mos|month|months|monat|monaten|mois|mes|mês|meses|mese|mesi|maand|maanden|miesiące|" +
		"miesięcy|месяц|месяца|месяцев"},
	{yearLength, "年|년|y|yr|yrs|year|years|jahr|jahren|an|ans|año|años|ano|anos|anno|anni|jaar|rok|lata|lat|год|года|лет"},
}

const (
	agoAfter  wordList = "前|以前|之前|전|ago|fa|geleden|temu|atrás|назад"
	agoBefore wordList = "vor|il y a|hace|há|faz"
	joiners   wordList = "|,|and|, and|und|et|y|e|零"
	justNow   wordList = "刚刚|剛剛|刚才|剛才|片刻前|たった今|방금|just now|right now|moments ago|a moment ago|gerade eben|soeben|" +
		"à l'instant|ahora mismo|hace un instante|agora mesmo|только что"
)

// dayWords come longest first where one contains another.
var dayWords = [...]struct {
	shift int
	words wordList
}{
	{-3, "大前天"},
	{-2, "前天|一昨日|day before yesterday|vorgestern|avant-hier|anteayer|anteontem|eergisteren|przedwczoraj|позавчера"},
	{-1, "昨天|昨日|昨晚|어제|yesterday|gestern|hier|ayer|ieri|ontem|gisteren|wczoraj|вчера"},
	{0, "今天|今日|今晚|本日|오늘|today|heute|aujourd'hui|hoy|oggi|hoje|vandaag|dzisiaj|dziś|сегодня"},
	{1, "明天|明日|明晚|tomorrow|demain|domani|amanhã|jutro|завтра"},
}

// lastPeriods are what "6 days ago" and its like turn into. They count only as
// the whole text, since other words make them a name or narrow them, as in 上周五.
var lastPeriods = [...]unit{
	{7 * dayLength, "上周|上週|上星期|last week|letzte woche|la semaine dernière|la semana pasada"},
	{monthLength, "上月|上个月|上個月|last month|letzten monat|le mois dernier|el mes pasado"},
	{yearLength, "去年|last year|letztes jahr|l'année dernière|el año pasado"},
}

var amountPattern = lazy.Regexp(`(?:(\d{1,4}(?:[.,]\d)?)\+? ?|(半|half an? |einer halben |media )|([几幾数數]|a few |few )|` +
	`(?:an?|one|eine[mr]|une?|un[ao]|uma?|een) |un')[个個]?(半)?[多余]?` +
	`([a-zà-žа-я]+|[秒分][钟鐘]?|小[时時]|钟头|時間|週間|星期|礼拜|[ヶかカ]?月|[天日周週年초분일주년]|시간|개월)\.?`)

// findAmounts keeps the "a" of "il y a une heure" from passing for the English one.
func findAmounts(s string) []match {
	all := findAll(amountPattern(), strings.ReplaceAll(s, "il y a ", "il y _ "))
	for i := range all {
		all[i].s = s
	}
	return all
}

// amount reads "3 hours" or 半小时 as a count of a unit.
func amount(m match) (count float64, length time.Duration, ok bool) {
	before := m.s[:m.start()]
	// The 5日 of 3月5日前 and the 30分 of 8点30分前 are no amounts.
	if splitsWord(m.s, m.start()) || isDigit(lastRune(before)) || wordList("月|点|點|:").ends(before) && isDigit(lastRune(strings.TrimRight(before, "月点點:"))) {
		return 0, 0, false
	}
	count = 1
	switch {
	case m.group(1) != "":
		count, _ = strconv.ParseFloat(strings.Replace(m.group(1), ",", ".", 1), 64)
	case m.group(2) != "":
		count = 0.5
	case m.group(3) != "":
		count = 3
	}
	if m.group(4) != "" {
		count += 0.5
	}
	for _, u := range units {
		if u.names.has(m.group(5)) {
			return count, u.length, count*u.length.Hours() <= maxAgeYears*8766
		}
	}
	return 0, 0, false
}

// maxAgeYears keeps an age within what a time.Duration can hold.
const maxAgeYears = 100

// ago reads "3 hours ago", "1小时20分钟前", "vor 2 Tagen", "last week" and a lone "2h".
func (r *dateReader) ago() (span, bool) {
	for _, period := range lastPeriods {
		if period.names.has(r.s) {
			return r.back(period.length, period.length), true
		}
	}
	var age time.Duration
	start, end := 0, -1
	all := findAmounts(r.s)
	for i, m := range all {
		count, length, ok := amount(m)
		if !ok {
			continue
		}
		if end < 0 || !joiners.has(strings.TrimSpace(r.s[end:m.start()])) || age.Hours() > maxAgeYears*8766 {
			age, start = 0, m.start()
		}
		age, end = age+time.Duration(count*float64(length)), m.end()
		if i+1 < len(all) && joiners.has(strings.TrimSpace(r.s[end:all[i+1].start()])) {
			if _, smaller, ok := amount(all[i+1]); ok && smaller < length {
				continue
			}
		}
		// Alone, 3月 and 5日 are parts of a date, and 8h30 is a time of day.
		alone := start == 0 && end == len(r.s) && m.group(1) != "" && isAlpha(firstRune(m.group(5)))
		if alone || agoAfter.starts(skipSpace(r.s[end:])) || endsWithAgo(r.s[:start]) {
			return r.back(age, length), true
		}
	}
	return span{}, false
}

// back is the moment of an age, give or take the unit that it was counted in.
func (r *dateReader) back(age, precision time.Duration) span {
	at := r.now.Add(-age).Truncate(time.Second)
	return span{at: at, from: at.Add(-precision), to: at.Add(precision)}
}

func endsWithAgo(s string) bool {
	s = strings.TrimSuffix(s, " ")
	for _, hedge := range [...]string{" etwa", " ca.", " environ", " cerca de", " más de"} {
		s = strings.TrimSuffix(s, hedge)
	}
	return agoBefore.ends(s)
}

// namedDay reads "just now", and "yesterday" with or without a time.
func (r *dateReader) namedDay() (span, bool) {
	if r.s == "now" || justNow.in(r.s) {
		return span{at: r.now, from: r.now.Add(-time.Minute), to: r.now.Add(time.Minute)}, true
	}
	for _, named := range dayWords {
		word, at := named.words.find(r.s)
		if at < 0 {
			continue
		}
		d := dayOf(r.now)
		d.day += named.shift
		d.start, d.end = at, at+len(word)
		// Without a time, the 今日 of 今日头条 is part of a name.
		if _, timed := r.clockBeside(d.start, d.end); timed || !isHan(firstRune(r.s[d.end:])) || clockLabels.starts(r.s[d.end:]) {
			return r.onDay(d), true
		}
	}
	return span{}, false
}
