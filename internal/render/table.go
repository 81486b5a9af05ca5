package render

import (
	"bufio"
	"cmp"
	"slices"
)

const (
	gutter = "  "
	// narrowest is the width below which a shortened name says nothing.
	narrowest = 14
)

func (t *Terminal) table(tab table) {
	t.beginBlock()
	var rows [][]text
	if slices.ContainsFunc(tab.columns, func(c column) bool { return c.name != "" }) {
		var names []text
		for _, c := range tab.columns {
			names = append(names, faint.of(c.name))
		}
		rows = append(rows, names)
	}
	rows = append(rows, tab.rows...)

	widths := make([]int, len(tab.columns))
	for _, row := range rows {
		for i := range row {
			row[i] = row[i].cleaned()
			widths[i] = max(widths[i], row[i].width())
		}
	}
	if t.Interactive() {
		squeeze(tab.columns, widths, t.Width)
	}
	// One write for each of thousands of rows would take longer than all the rest.
	direct, buffered := t.out, bufio.NewWriterSize(t.out, 64<<10)
	t.out = buffered
	line := make(text, 0, 4*len(tab.columns))
	for _, row := range rows {
		t.row(line, tab.columns, widths, row)
	}
	t.out, t.err = direct, cmp.Or(t.err, buffered.Flush())
}

// squeeze takes room from the widest column that can give it, until all fit.
func squeeze(columns []column, widths []int, room int) {
	excess := -room - len(gutter)
	for i := range widths {
		if columns[i].fit >= shrinks {
			widths[i] = min(widths[i], room)
		}
		if widths[i] > 0 {
			excess += widths[i] + len(gutter)
		}
	}
	for ; excess > 0; excess-- {
		widest := -1
		for i, c := range columns {
			if c.fit >= shrinks && widths[i] > narrowest && (widest < 0 || widths[i] > widths[widest]) {
				widest = i
			}
		}
		if widest < 0 {
			return
		}
		widths[widest]--
	}
}

// row builds its line in the empty one that it is given.
func (t *Terminal) row(line text, columns []column, widths []int, cells []text) {
	for i, cell := range cells {
		switch {
		case widths[i] == 0:
			continue
		case columns[i].fit == wraps:
			for _, part := range cell.wrap(widths[i]) {
				t.line(append(line, part.trimmed().shorten(widths[i])...))
				line = spaces(line.width())
			}
			return
		case columns[i].fit == number:
			line = append(append(append(line, padding(widths[i]-cell.width())), cell...), span{text: gutter})
		default:
			cell = cell.shorten(widths[i])
			line = append(append(line, cell...), padding(widths[i]-cell.width()+len(gutter)))
		}
	}
	t.line(line)
}
