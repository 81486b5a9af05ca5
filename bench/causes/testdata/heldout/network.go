package main

import (
	"context"
	"encoding/json"
	"fmt"
	"io"
	"net"
	"net/http"
	"net/http/httptest"
	"net/rpc"
	"strings"
	"time"

	"github.com/lagmon/lagmon/bench/causes/testdata/rig"
)

func init() {
	rig.Add(securePost, rig.Label{Name: "secure-post", Cause: "io", IO: "network"})
	rig.Add(streamedFeed, rig.Label{Name: "streamed-feed", Cause: "io", IO: "network"})
	rig.Add(remoteCall, rig.Label{Name: "remote-call", Cause: "io", IO: "network"})
	rig.Add(pingGameServer, rig.Label{Name: "ping-game-server", Cause: "io", IO: "network"})
	rig.Add(resolveHost, rig.Label{Name: "resolve-host", Cause: "io", IO: "network"})
	rig.Add(silentServer, rig.Label{Name: "silent-server", Cause: "io", IO: "network", Hangs: true})
}

func securePost() {
	server := httptest.NewTLSServer(http.HandlerFunc(func(http.ResponseWriter, *http.Request) { rig.Await() }))
	client := server.Client()
	client.Timeout = 10 * time.Second
	rig.Clicks(func() { rig.Must(client.Post(server.URL, "text/plain", strings.NewReader("comment"))).Body.Close() })
}

// streamedFeed gets its headers at once, and waits inside the JSON decoder.
func streamedFeed() {
	url := rig.Web(func(w http.ResponseWriter, _ *http.Request) {
		fmt.Fprint(w, "[0")
		for range 10 {
			w.(http.Flusher).Flush()
			time.Sleep(rig.Delay() / 10)
			fmt.Fprint(w, ",1")
		}
		fmt.Fprint(w, "]")
	})
	rig.Posts(func() {
		response := rig.Must(http.Get(url))
		defer response.Body.Close()
		var items []int
		rig.Check(json.NewDecoder(response.Body).Decode(&items))
	})
}

// Quotes is the remote service.
type Quotes struct{}

// Price answers after the episode's delay.
func (Quotes) Price(symbol string, price *int) error {
	rig.Await()
	*price = len(symbol)
	return nil
}

func remoteCall() {
	rig.Check(rpc.Register(Quotes{}))
	client := rig.Must(rpc.Dial("tcp", rig.Serve(rig.Listen(), func(conn net.Conn) { rpc.ServeConn(conn) })))
	var price int
	rig.Clicks(func() { rig.Check(client.Call("Quotes.Price", "GO", &price)) })
}

// serveDatagrams sends each packet back after the episode's delay, as edited.
func serveDatagrams(edit func(packet []byte)) (address string) {
	server := rig.Must(net.ListenPacket("udp", "127.0.0.1:0"))
	go func() {
		for packet := make([]byte, 1500); ; {
			n, from, err := server.ReadFrom(packet)
			rig.Check(err)
			rig.Await()
			edit(packet[:n])
			rig.Must(server.WriteTo(packet[:n], from))
		}
	}()
	return server.LocalAddr().String()
}

func pingGameServer() {
	conn, packet := rig.Must(net.Dial("udp", serveDatagrams(func([]byte) {}))), make([]byte, 32)
	rig.Ticks(func() {
		rig.Must(conn.Write(packet))
		rig.Must(conn.Read(packet))
	})
}

// resolveHost asks a name server of its own, which knows no names.
func resolveHost() {
	nameServer := serveDatagrams(func(query []byte) { query[2], query[3] = 0x85, 0x83 })
	resolver := &net.Resolver{PreferGo: true, Dial: func(context.Context, string, string) (net.Conn, error) {
		return net.Dial("udp", nameServer)
	}}
	rig.Clicks(func() { resolver.LookupIP(context.Background(), "ip4", "printer.example.") })
}

// silentServer hangs for good, on the network and not on a goroutine.
func silentServer() {
	address := rig.Serve(rig.Listen(), func(conn net.Conn) {
		defer conn.Close()
		if rig.Slow() {
			io.Copy(io.Discard, conn)
		}
	})
	rig.Clicks(func() {
		conn := rig.Must(net.Dial("tcp", address))
		defer conn.Close()
		rig.Must(io.ReadAll(conn))
	})
}
