package rig

import (
	"bufio"
	"fmt"
	"math/rand/v2"
	"net"
	"net/http"
	"strings"
)

// Listen opens a free port on the loopback interface.
func Listen() net.Listener { return Must(net.Listen("tcp", "127.0.0.1:0")) }

// Serve hands each connection to a goroutine of its own, and returns the address.
func Serve(l net.Listener, handle func(net.Conn)) string {
	go func() {
		for {
			go handle(Must(l.Accept()))
		}
	}()
	return l.Addr().String()
}

// Echo answers each line with itself, after the episode's Delay.
func Echo(conn net.Conn) {
	defer conn.Close()
	for lines := bufio.NewScanner(conn); lines.Scan(); {
		Await()
		fmt.Fprintln(conn, lines.Text())
	}
}

// Web starts an HTTP server, and returns its URL.
func Web(handle http.HandlerFunc) string {
	l := Listen()
	go http.Serve(l, handle)
	return "http://" + l.Addr().String()
}

// Seconds is the episode's Delay as an argument of sleep(1).
func Seconds() string { return fmt.Sprint(Delay().Seconds()) }

// Words makes up n words, the same each time.
func Words(n int) []string {
	random, words := rand.New(rand.NewPCG(1, 2)), make([]string, n)
	for i := range words {
		word := make([]byte, 3+random.IntN(8))
		for j := range word {
			word[j] = byte('a' + random.IntN(26))
		}
		words[i] = string(word)
	}
	return words
}

// Text is n Words.
func Text(n int) string { return strings.Join(Words(n), " ") }
