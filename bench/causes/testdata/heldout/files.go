package main

import (
	"bufio"
	"fmt"
	"io"
	"io/fs"
	"os"
	"os/exec"
	"path/filepath"
	"syscall"

	"github.com/lagmon/lagmon/bench/causes/testdata/rig"
)

func init() {
	rig.Add(scanFolder, rig.Label{Name: "scan-folder", Cause: "io", IO: "file"})
	rig.Add(atomicSave, rig.Label{Name: "atomic-save", Cause: "io", IO: "file"})
	rig.Add(readRecording, rig.Label{Name: "read-recording", Cause: "io", IO: "file"})
	rig.Add(openSlowMount, rig.Label{Name: "open-slow-mount", Cause: "io", IO: "file"})
	rig.Add(feedPipe, rig.Label{Name: "feed-pipe", Cause: "io"})
	rig.Add(gitStatus, rig.Label{Name: "git-status", Cause: "io", IO: "process"})
	rig.Add(askHelper, rig.Label{Name: "ask-helper", Cause: "io"})
	rig.Add(waitForEditor, rig.Label{Name: "wait-for-editor", Cause: "io", IO: "process"})
}

func scanFolder() {
	for i := range 100 {
		rig.Check(os.MkdirAll(fmt.Sprintf("photos/%d/%d", i%10, i), 0o777))
	}
	rig.Clicks(func() {
		for rig.More() {
			rig.Check(filepath.Walk("photos", func(_ string, _ fs.FileInfo, err error) error { return err }))
		}
	})
}

func atomicSave() {
	preferences := []byte(rig.Text(2000))
	rig.Clicks(func() {
		for rig.Slow() && rig.More() {
			rig.Check(os.WriteFile("preferences.new", preferences, 0o666))
			rig.Check(os.Rename("preferences.new", "preferences"))
		}
	})
}

func readRecording() {
	samples := make([]byte, 8<<20)
	rig.Check(os.WriteFile("take1.wav", samples, 0o666))
	rig.Posts(func() {
		for rig.More() {
			file := rig.Must(os.Open("take1.wav"))
			rig.Must(io.ReadFull(file, samples))
			file.Close()
		}
	})
}

// openSlowMount has a named pipe stand for a file on a slow mount.
func openSlowMount() {
	rig.Check(os.WriteFile("local", []byte("notes"), 0o666))
	rig.Check(syscall.Mkfifo("remote", 0o666))
	path := "local"
	rig.Clicks(func() {
		rig.Must(os.ReadFile(path))
		path = "local"
	}, func() { path = "remote" }, rig.Go(func() {
		rig.Await()
		rig.Check(os.WriteFile("remote", []byte("notes"), 0o666))
	}))
}

// feedPipe writes more than the pipe holds to a child that is slow to read.
func feedPipe() {
	selection := make([]byte, 1<<20)
	rig.Clicks(func() {
		pager := exec.Command("sh", "-c", "sleep "+rig.Seconds()+"; exec cat")
		input := rig.Must(pager.StdinPipe())
		rig.Check(pager.Start())
		rig.Must(input.Write(selection))
		input.Close()
		go pager.Wait()
	})
}

func gitStatus() {
	rig.Clicks(func() { rig.Must(exec.Command("sh", "-c", "sleep "+rig.Seconds()+"; echo clean").Output()) })
}

// askHelper talks to a long-lived child over its standard streams.
func askHelper() {
	helper := exec.Command("sh", "-c", `while read delay; do sleep "$delay"; echo done; done`)
	requests, replies := rig.Must(helper.StdinPipe()), bufio.NewScanner(rig.Must(helper.StdoutPipe()))
	rig.Check(helper.Start())
	rig.Clicks(func() {
		fmt.Fprintln(requests, rig.Seconds())
		replies.Scan()
	})
	requests.Close()
	rig.Check(helper.Wait())
}

func waitForEditor() {
	editor := rig.Must(exec.LookPath("sleep"))
	rig.Clicks(func() {
		rig.Must(rig.Must(os.StartProcess(editor, []string{editor, rig.Seconds()}, &os.ProcAttr{})).Wait())
	})
}
