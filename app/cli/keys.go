package cli

import (
	"bufio"
	"context"
	"fmt"
	"io"
	"strings"

	"github.com/spf13/cobra"
	"golang.org/x/term"

	"spritekiln/app/keys"
	"spritekiln/pipeline/problem"
	"spritekiln/pipeline/target"
)

func (a *app) keysCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "keys set|test|forget [DIR]",
		Short: "Keep a bucket's keys in the system keyring",
		Long: `set asks for the access key ID and the secret, or reads them as two lines of
standard input, tries them, and keeps them in the system keyring. test says where
the keys in use come from, and tries them. forget removes them from the keyring.

AWS_ACCESS_KEY_ID and AWS_SECRET_ACCESS_KEY come before the keyring, and an AWS
profile after it. Trying keys writes one small file to the bucket, and deletes it.`,
		Example: `  kiln keys set art
  kiln keys test art`,
		Args:      cobra.RangeArgs(1, 2),
		ValidArgs: []string{"set", "test", "forget"},
	}
	flags := addTargetFlags(cmd)
	cmd.RunE = func(cmd *cobra.Command, args []string) error {
		do := map[string]func(keyring, context.Context) (string, error){"set": keyring.set, "test": keyring.test, "forget": keyring.forget}[args[0]]
		if do == nil {
			return usagef("keys takes set, test or forget")
		}
		k, err := a.keyringOf(append(args, ".")[1], flags)
		if err != nil {
			return err
		}
		outcome, err := do(k, cmd.Context())
		if err != nil {
			return err
		}
		return a.report(map[string]string{"target": k.address.String()}, nil, func(w io.Writer) { fmt.Fprintln(w, outcome) })
	}
	return cmd
}

// keyring looks after the keys of one project's bucket.
type keyring struct {
	*app
	dir     string
	remote  target.Remote
	address target.Address
	store   *keys.Store
}

func (a *app) keyringOf(dir string, flags *targetFlags) (k keyring, err error) {
	k = keyring{app: a, dir: dir, store: new(keys.Store)}
	if k.remote, err = flags.remote(dir); err != nil {
		return k, err
	}
	k.address, err = target.AddressOf(dir, *k.remote.Target)
	if err == nil && k.address.IsFolder() {
		err = problem.Problem{Text: "The target is a folder, which needs no keys.", Fix: "Name a bucket under [target] in the settings, or with --to."}
	}
	return k, err
}

func (k keyring) set(ctx context.Context) (string, error) {
	typed, err := k.read()
	if err != nil {
		return "", err
	}
	k.remote.Keys = func(target.Address) (target.Keys, error) { return typed, nil }
	if err := target.TestConnection(ctx, k.dir, k.remote); err != nil {
		return "", err
	}
	place, err := k.store.Save(k.address, typed)
	if err == nil && place != keys.Keyring {
		err = problem.Problem{Text: "The keys work, but no system keyring would take them.", Fix: "Set AWS_ACCESS_KEY_ID and AWS_SECRET_ACCESS_KEY instead."}
	}
	return fmt.Sprintf("The keys reach %s, and are %s.", k.address, place), err
}

func (k keyring) read() (typed target.Keys, err error) {
	talked, err := k.converse(func(t *term.Terminal) (err error) {
		t.SetPrompt("Access key ID: ")
		if typed.ID, err = t.ReadLine(); err == nil {
			typed.Secret, err = t.ReadPassword("Secret: ")
		}
		return err
	})
	if !talked {
		_, err = fmt.Fscan(bufio.NewReader(io.LimitReader(k.stdin, 4096)), &typed.ID, &typed.Secret)
	}
	typed.ID, typed.Secret = strings.TrimSpace(typed.ID), strings.TrimSpace(typed.Secret)
	if err != nil || typed.ID == "" || typed.Secret == "" {
		return typed, problem.Problem{Text: "No keys were given.", Fix: "Give the access key ID on one line, and the secret on the next."}
	}
	return typed, nil
}

func (k keyring) test(ctx context.Context) (string, error) {
	_, place := k.store.Find(k.address)
	return fmt.Sprintf("The keys reach %s, and are %s.", k.address, place), target.TestConnection(ctx, k.dir, k.remote)
}

func (k keyring) forget(context.Context) (string, error) {
	return fmt.Sprintf("The system keyring has no keys for %s.", k.address), k.store.Forget(k.address)
}
