package command

const shell = "sh"

// Shell returns the argv that runs an author's line, which has no placeholders.
func Shell(line, _ string) ([]string, error) { return []string{shell, "-c", line}, nil }
