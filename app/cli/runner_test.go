package cli_test

import (
	"context"
	"crypto/sha256"
	"fmt"
	"maps"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"slices"
	"strings"
	"testing"

	"go.yaml.in/yaml/v3"

	"spritekiln/app/cli"
)

const actAsKiln = "SPRITEKILN_TEST_ACT_AS_KILN"

// TestMain lets the test's own program stand for kiln on a runner's path.
func TestMain(m *testing.M) {
	if os.Getenv(actAsKiln) != "" {
		os.Exit(cli.Run(context.Background(), os.Args[1:], os.Stdin, os.Stdout, os.Stderr))
	}
	m.Run()
}

type workflow struct {
	Env  map[string]string
	Jobs map[string]struct {
		If    string
		Steps []step
	}
}

type step struct {
	Name, If, Uses, Run string
	With, Env           map[string]string
}

// event is what starts a workflow.
type event struct{ name, ref, sha string }

// runner runs the documented workflow as GitHub would, against a repository on disk.
type runner struct {
	t *testing.T
	workflow
	origin string
}

// jobRun is how a job ended. Its temp holds what it left there.
type jobRun struct {
	failedAt, log, summary, temp string
}

func needTools(t *testing.T, tools ...string) {
	t.Helper()
	for _, tool := range tools {
		_, err := exec.LookPath(tool)
		if err != nil && os.Getenv("CI") != "" {
			t.Fatal(err)
		} else if err != nil {
			t.Skip(err)
		}
	}
}

// command runs a program with none of this machine's settings for git.
func command(dir string, env map[string]string, args ...string) (string, error) {
	cmd := exec.Command(args[0], args[1:]...)
	cmd.Dir = dir
	cmd.Env = []string{"PATH=" + os.Getenv("PATH"), "GIT_CONFIG_NOSYSTEM=1", "GIT_CONFIG_GLOBAL=" + os.DevNull}
	for key, value := range env {
		cmd.Env = append(cmd.Env, key+"="+value)
	}
	out, err := cmd.CombinedOutput()
	return strings.TrimSpace(string(out)), err
}

func git(t *testing.T, dir string, args ...string) string {
	t.Helper()
	out, err := command(dir, nil, append([]string{"git", "-c", "user.name=Ann", "-c", "user.email=ann@example.invalid"}, args...)...)
	if err != nil {
		t.Fatalf("git %q: %v: %s", args, err, out)
	}
	return out
}

// newRunner sets the two values that the manual says to set, to a package that holds this program.
func newRunner(t *testing.T) *runner {
	if runtime.GOOS != "linux" {
		t.Skip("The workflow runs on Linux.")
	}
	needTools(t, "git", "bash", "curl", "jq", "tar", "sha256sum")
	r := &runner{t: t, origin: t.TempDir()}
	if err := yaml.Unmarshal([]byte(contentOf(t, "../../docs/examples", "art.yml")), &r.workflow); err != nil {
		t.Fatal(err)
	}
	git(t, r.origin, "init", "--bare", "--initial-branch", "main")
	self, err := os.Executable()
	stage := t.TempDir()
	putFile(t, stage, "spritekiln/bin/kiln", fmt.Appendf(nil, "#!/bin/sh\n%s=1 exec '%s' \"$@\"\n", actAsKiln, self))
	if err == nil {
		_, err = command(stage, nil, "tar", "--create", "--gzip", "--mode", "755", "--file", "kiln.tar.gz", "spritekiln")
	}
	if err != nil {
		t.Fatal(err)
	}
	r.Env["KILN_URL"] = "file://" + filepath.Join(stage, "kiln.tar.gz")
	r.Env["KILN_SHA256"] = fmt.Sprintf("%x", sha256.Sum256([]byte(contentOf(t, stage, "kiln.tar.gz"))))
	return r
}

// holds knows only the conditions that the workflow has, so that a new one cannot pass untested.
func (r *runner) holds(condition string, e event, failed bool) bool {
	value, known := map[string]bool{
		"":                                    !failed,
		"${{ !cancelled() }}":                 true,
		"env.ASTC == 'true'":                  !failed && r.Env["ASTC"] == "true",
		"github.event_name == 'pull_request'": e.name == "pull_request",
		"github.ref == 'refs/heads/main'":     e.ref == "refs/heads/main",
		"github.ref_type == 'tag'":            strings.HasPrefix(e.ref, "refs/tags/"),
	}[condition]
	if !known {
		r.t.Fatalf("the test does not know the condition %q", condition)
	}
	return value
}

// run runs the one job of an event on a new machine, which has no cache.
func (r *runner) run(e event) (result jobRun) {
	r.t.Helper()
	jobs := slices.DeleteFunc(slices.Collect(maps.Keys(r.Jobs)), func(job string) bool { return !r.holds(r.Jobs[job].If, e, false) })
	if len(jobs) != 1 {
		r.t.Fatalf("%+v starts the jobs %q", e, jobs)
	}
	work, temp := r.t.TempDir(), r.t.TempDir()
	putFile(r.t, temp, "path", nil)
	putFile(r.t, temp, "summary", nil)
	for _, s := range r.Jobs[jobs[0]].Steps {
		switch {
		case !r.holds(s.If, e, result.failedAt != ""):
		case strings.HasPrefix(s.Uses, "actions/checkout@"):
			r.checkOut(work, e, s.With["fetch-depth"])
		case s.Run != "":
			env := map[string]string{
				"PATH": strings.Join(append(strings.Fields(contentOf(r.t, temp, "path")), os.Getenv("PATH")), ":"), "HOME": temp,
				"RUNNER_TEMP": temp, "GITHUB_PATH": filepath.Join(temp, "path"), "GITHUB_STEP_SUMMARY": filepath.Join(temp, "summary"),
				"GITHUB_SHA": e.sha, "GITHUB_REF_NAME": strings.SplitN(e.ref, "/", 3)[2],
			}
			maps.Copy(env, r.Env)
			out, err := command(work, env, "bash", "--noprofile", "--norc", "-eo", "pipefail", "-c", s.Run)
			result.log += s.Name + ":\n" + out + "\n"
			if err != nil && result.failedAt == "" {
				result.failedAt = s.Name
			}
		}
	}
	result.summary, result.temp = contentOf(r.t, temp, "summary"), temp
	return result
}

// checkOut fetches what actions/checkout does: one commit by default, and for 0 every branch and tag.
func (r *runner) checkOut(work string, e event, depth string) {
	git(r.t, work, "init", "--quiet")
	git(r.t, work, "remote", "add", "origin", "file://"+r.origin)
	switch depth {
	case "0":
		git(r.t, work, "fetch", "--quiet", "origin", "+refs/heads/*:refs/remotes/origin/*", "+refs/tags/*:refs/tags/*")
	case "":
		git(r.t, work, "fetch", "--quiet", "--no-tags", "--depth", "1", "origin", e.ref)
	default:
		git(r.t, work, "fetch", "--quiet", "--no-tags", "--depth", depth, "origin", e.ref)
	}
	git(r.t, work, "checkout", "--quiet", e.sha)
}
