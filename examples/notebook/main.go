// Command notebook is a small note-taking app with three lags of the kind that
// real apps grow into. It knows nothing of lagmon.
package main

import (
	"fmt"

	"fyne.io/fyne/v2"
	"fyne.io/fyne/v2/app"
	"fyne.io/fyne/v2/container"
	"fyne.io/fyne/v2/widget"
)

type view struct {
	library *library
	shown   []*note
	open    *note

	list   *widget.List
	editor *widget.Entry
	status *widget.Label
}

func (v *view) search(query string) {
	v.shown = v.library.find(query)
	v.show(fmt.Sprintf("%d notes", len(v.shown)))
}

func (v *view) sortByLength() {
	sortByWords(v.shown)
	v.show("Longest first")
}

func (v *view) show(status string) {
	v.list.UnselectAll()
	v.list.Refresh()
	v.status.SetText(status)
}

func (v *view) openNote(row widget.ListItemID) {
	v.open = v.shown[row]
	v.editor.SetText(v.open.body)
}

func (v *view) save() {
	if v.open != nil {
		v.library.update(v.open, v.editor.Text)
		v.status.SetText("Saved " + v.open.title)
	}
}

func (v *view) sync() {
	v.status.SetText("Syncing…")
	go func() {
		v.library.sync()
		fyne.Do(func() { v.status.SetText("Synced") })
	}()
}

func main() {
	a := app.New()
	v := &view{library: sampleLibrary(), editor: widget.NewMultiLineEntry(), status: widget.NewLabel("Try a misspelt search, Sort, and Save during Sync")}
	v.shown = v.library.find("")
	v.editor.Wrapping = fyne.TextWrapWord
	v.list = widget.NewList(
		func() int { return len(v.shown) },
		func() fyne.CanvasObject { return widget.NewLabel("") },
		func(row widget.ListItemID, label fyne.CanvasObject) {
			label.(*widget.Label).SetText(v.shown[row].title)
		},
	)
	v.list.OnSelected = v.openNote
	query := widget.NewEntry()
	query.PlaceHolder = "Search"
	query.OnChanged = v.search

	bar := container.NewGridWithColumns(2, query, container.NewGridWithColumns(4,
		widget.NewButton("Sort", v.sortByLength), widget.NewButton("Sync", v.sync),
		widget.NewButton("Save", v.save), widget.NewButton("Quit", a.Quit)))
	w := a.NewWindow("Notebook")
	w.SetContent(container.NewBorder(bar, v.status, nil, nil, container.NewGridWithColumns(2, v.list, v.editor)))
	w.Resize(fyne.NewSize(640, 360))
	w.ShowAndRun()
}
