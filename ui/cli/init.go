package cli

import (
	_ "embed"
	"errors"
	"fmt"
	"io/fs"
	"os"

	"github.com/spf13/cobra"

	"toolchat/ui/show"
)

//go:embed init.toml
var firstFile string

func (a *app) initCommand() *cobra.Command {
	var project bool
	cmd := &cobra.Command{
		Use:   "init",
		Short: "Write a short tools file to begin from",
		Args:  takes(0, 0),
		RunE: func(*cobra.Command, []string) error {
			path, next := a.target(project), "toolchat call greet name=world"
			if err := writeFile(path, os.O_EXCL, firstFile); errors.Is(err, fs.ErrExist) {
				return fmt.Errorf("%s already exists, and was left as it is; edit it, or use: toolchat add", show.Path(path))
			} else if err != nil {
				return failed(err)
			}
			if project {
				next = "toolchat trust"
			}
			return a.print("Wrote %s. Next: %s", show.Path(path), next)
		},
	}
	cmd.Flags().BoolVar(&project, "project", false, "write ./tools.toml, not your own file")
	return cmd
}
