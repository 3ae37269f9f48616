// Gpupixels prints, as JSON, the premultiplied pixels that the preview decodes from each GPU file
// that is named. The loader's tests hold a browser's pixels against them.
package main

import (
	"context"
	"encoding/json"
	"log"
	"os"

	"spritekiln/pipeline/compress/gpu"
)

type picture struct {
	Width int    `json:"width"`
	Data  []byte `json:"data"`
}

func main() {
	var pictures []picture
	for _, path := range os.Args[1:] {
		file, err := os.ReadFile(path)
		if err != nil {
			log.Fatal(err)
		}
		img, err := gpu.Decode(context.Background(), file)
		if err != nil {
			log.Fatalf("%s: %v", path, err)
		}
		pictures = append(pictures, picture{img.Stride / 4, img.Pix})
	}
	err := json.NewEncoder(os.Stdout).Encode(pictures)
	if err != nil {
		log.Fatal(err)
	}
}
