package keys

import (
	"fmt"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"strings"
	"sync/atomic"
	"testing"
	"time"

	"github.com/aws/aws-sdk-go-v2/credentials/ssocreds"

	"spritekiln/pipeline/target"
)

func writeFile(t *testing.T, path, text string) {
	t.Helper()
	if err := os.MkdirAll(filepath.Dir(path), 0o700); err != nil {
		t.Fatal(err)
	}
	if err := os.WriteFile(path, []byte(text), 0o600); err != nil {
		t.Fatal(err)
	}
}

// configure gives the test a home with this AWS configuration, and has one server
// on loopback stand for every AWS address. It returns that server's request count.
func configure(t *testing.T, config string, serve http.HandlerFunc) *atomic.Int64 {
	setUp(t, "", "")
	home := t.TempDir()
	t.Setenv("HOME", home)
	t.Setenv("USERPROFILE", home)
	writeFile(t, os.Getenv("AWS_CONFIG_FILE"), config)
	requests := new(atomic.Int64)
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		requests.Add(1)
		serve(w, r)
	}))
	t.Cleanup(server.Close)
	for _, name := range []string{"ENDPOINT_URL_SSO", "ENDPOINT_URL_SSO_OIDC", "ENDPOINT_URL_STS", "EC2_METADATA_SERVICE_ENDPOINT"} {
		t.Setenv("AWS_"+name, server.URL)
	}
	return requests
}

func profileSource(t *testing.T) target.KeySource {
	t.Helper()
	keys, err := new(Store).Keys(art)
	if _, place := new(Store).Find(art); err != nil || place != Profile {
		t.Fatalf("the keys are %s: %v", place, err)
	}
	return keys.Source
}

func wantCurrent(t *testing.T, source target.KeySource, want target.Keys) {
	t.Helper()
	if got, err := source.Current(t.Context()); got != want || err != nil {
		t.Errorf("got the ID %q, want %q: %v", got.ID, want.ID, err)
	}
}

func TestAProfileComesAfterSavedKeys(t *testing.T) {
	configure(t, "", http.NotFound)
	writeFile(t, os.Getenv("AWS_SHARED_CREDENTIALS_FILE"),
		"[default]\naws_access_key_id = usual\naws_secret_access_key = one\n"+
			"[studio]\r\naws_access_key_id = named\r\naws_secret_access_key = two\r\n")
	wantCurrent(t, profileSource(t), target.Keys{ID: "usual", Secret: "one"})
	t.Setenv("AWS_PROFILE", "studio")
	wantCurrent(t, profileSource(t), target.Keys{ID: "named", Secret: "two"})

	t.Setenv("AWS_PROFILE", "misspelt")
	var s Store
	_, err := s.Keys(art)
	wantSetKeys(t, err, "misspelt")
	if _, err := s.Save(art, pair); err != nil {
		t.Fatal(err)
	}
	expect(t, &s, art, pair, Keyring)
}

const ssoConfig = `[default]
sso_session = studio
sso_account_id = 111122223333
sso_role_name = Artist
[sso-session studio]
sso_region = eu-west-1
sso_start_url = https://studio.example/start
`

func signIn(t *testing.T, lasts time.Duration) {
	path, err := ssocreds.StandardCachedTokenFilepath("studio")
	if err != nil {
		t.Fatal(err)
	}
	writeFile(t, path, fmt.Sprintf(`{"accessToken": "signed-in", "expiresAt": %q}`, time.Now().Add(lasts).Format(time.RFC3339)))
}

func TestSSOKeysAreRenewedBeforeTheyExpire(t *testing.T) {
	var issued atomic.Int64
	requests := configure(t, ssoConfig, func(w http.ResponseWriter, r *http.Request) {
		if r.Header.Get("X-Amz-Sso_bearer_token") != "signed-in" {
			w.WriteHeader(http.StatusUnauthorized)
			return
		}
		n := issued.Add(1)
		lasts := time.Hour
		if n == 1 {
			lasts = renewEarly / 2
		}
		fmt.Fprintf(w, `{"roleCredentials": {"accessKeyId": "id%d", "secretAccessKey": "hush", "sessionToken": "token", "expiration": %d}}`,
			n, time.Now().Add(lasts).UnixMilli())
	})
	signIn(t, time.Hour)
	source := profileSource(t)
	if requests.Load() != 0 {
		t.Error("finding the profile made a request")
	}
	for _, id := range []string{"id1", "id2", "id2"} {
		wantCurrent(t, source, target.Keys{ID: id, Secret: "hush", Session: "token"})
	}
}

func TestAnExpiredSignInSaysSo(t *testing.T) {
	configure(t, ssoConfig, http.NotFound)
	signIn(t, -time.Hour)
	_, err := profileSource(t).Current(t.Context())
	wantSetKeys(t, err, "expired")
}

func TestWhatAHelperProgramPrintsIsNotRepeated(t *testing.T) {
	configure(t, "[default]\ncredential_process = echo hush\n", http.NotFound)
	_, err := profileSource(t).Current(t.Context())
	wantSetKeys(t, err, "credential_process")
	if strings.Contains(fmt.Sprint(err), "hush") {
		t.Error(err)
	}
}

func TestAMachinesRoleIsNeverAskedFor(t *testing.T) {
	const role = "[default]\nrole_arn = arn:aws:iam::111122223333:role/art\ncredential_source = "
	for name, c := range map[string]struct {
		config      string
		inContainer bool
	}{
		"instance":            {"", false},
		"automatic defaults":  {"[default]\ndefaults_mode = auto\n", false},
		"role from instance":  {role + "Ec2InstanceMetadata\n", false},
		"container":           {"", true},
		"role from container": {role + "EcsContainer\n", true},
	} {
		t.Run(name, func(t *testing.T) {
			requests := configure(t, c.config, http.NotFound)
			if c.inContainer {
				t.Setenv("AWS_CONTAINER_CREDENTIALS_FULL_URI", os.Getenv("AWS_EC2_METADATA_SERVICE_ENDPOINT"))
			}
			_, err := new(Store).Keys(art)
			wantSetKeys(t, err, "There are no keys")
			if n := requests.Load(); n != 0 {
				t.Errorf("made %d requests", n)
			}
		})
	}
}
