package picker

import (
	"encoding/json"
	"os/exec"
)

// chooseFiles gets the title as an argument, so that it stays text. Error -128 is Cancel.
const chooseFiles = `function run([title]) {
	const app = Application.currentApplication();
	app.includeStandardAdditions = true;
	app.activate();
	try {
		return JSON.stringify(app.chooseFile({ withPrompt: title, multipleSelectionsAllowed: true }).map(String));
	} catch (error) {
		if (error.errorNumber === -128) return "[]";
		throw error;
	}
}`

func showFiles(title string) (paths []string, err error) {
	chosen, err := exec.Command("osascript", "-l", "JavaScript", "-e", chooseFiles, title).Output()
	if err != nil {
		return nil, err
	}
	err = json.Unmarshal(chosen, &paths)
	return paths, err
}
