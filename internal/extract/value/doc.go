// Package value reads prices, numbers, stock phrases, dates and links as
// Chinese, English and European sites write them. It does no I/O and reads no
// clock. Except for links, only the first 2 KiB of a text are searched.
package value
