package size

import "testing"

func TestSizesReadInDecimalUnits(t *testing.T) {
	for n, want := range map[FileBytes]string{
		0: "0 B", 999: "999 B", 1000: "1.0 KB", 9_949: "9.9 KB", 140_000: "140 KB", 999_500: "1.0 MB",
		99_960_000: "100 MB", 1_100 * MB: "1,100 MB", 12_000 * MB: "12.0 GB", -2 * MB: "-2.0 MB",
	} {
		if got := n.String(); got != want {
			t.Errorf("%d bytes read %q, want %q", int64(n), got, want)
		}
	}
	if got := Decoded(2048, 2048).String(); got != "16.8 MB" {
		t.Errorf("a full sheet reads %q", got)
	}
}

func TestPlural(t *testing.T) {
	for n, want := range map[int]string{0: "0 sheets", 1: "1 sheet", 1_002_044: "1,002,044 sheets"} {
		if got := Plural(n, "sheet"); got != want {
			t.Errorf("got %q, want %q", got, want)
		}
	}
}
