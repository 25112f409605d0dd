package judge

import "strings"

var signs = map[string]string{"CNY": "¥", "USD": "$", "EUR": "€", "GBP": "£", "JPY": "JP¥", "KRW": "₩", "INR": "₹", "HKD": "HK$", "TWD": "NT$"}

// Price spells an amount as reasons, messages and pages all do: ¥1,899.
func Price(amount, currency string) string {
	if _, cents, _ := strings.Cut(amount, "."); len(cents) == 1 {
		amount += "0"
	}
	if sign, known := signs[currency]; known || currency == "" {
		if size, negative := strings.CutPrefix(amount, "-"); negative {
			sign, amount = "-"+sign, size
		}
		return sign + Grouped(amount)
	}
	return Grouped(amount) + " " + currency
}

// Grouped puts commas between the thousands of a number.
func Grouped(number string) string {
	end := strings.IndexByte(number+".", '.')
	for i := end - 3; i > 0 && number[i-1] != '-'; i -= 3 {
		number = number[:i] + "," + number[i:]
	}
	return number
}
