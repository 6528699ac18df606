package main

import (
	"fmt"
	"strings"

	"github.com/alecthomas/kong"
)

// completions writes a shell's script from the grammar, so that the two cannot differ.
func completions(app *kong.Application, shell string) string {
	switch shell {
	case "bash":
		return bashCompletions(app)
	case "zsh":
		return zshCompletions(app)
	default:
		return fishCompletions(app)
	}
}

func visibleFlags(command *kong.Node) (flags []*kong.Flag) {
	for _, group := range command.AllFlags(true) {
		flags = append(flags, group...)
	}
	return flags
}

func longNames(flag *kong.Flag) []string { return append([]string{flag.Name}, flag.Aliases...) }

// choices turns kong's enum into words.
func choices(value *kong.Value) string { return strings.ReplaceAll(value.Enum, ",", " ") }

// operandChoices is empty for a command whose operands are files, or that has none.
func operandChoices(command *kong.Node) string {
	if len(command.Positional) == 0 {
		return ""
	}
	return choices(command.Positional[0])
}

func singleQuoted(text string) string { return "'" + strings.ReplaceAll(text, "'", `'\''`) + "'" }

func bashCompletions(app *kong.Application) string {
	var names, commandCases, valueCases []string
	for _, command := range app.Children {
		names = append(names, command.Name)
		var words []string
		for _, flag := range visibleFlags(command) {
			for _, name := range longNames(flag) {
				words = append(words, "--"+name)
			}
			if flag.Enum != "" {
				valueCases = append(valueCases, fmt.Sprintf("    --%s) words='%s' ;;\n", flag.Name, choices(flag.Value)))
			}
		}
		commandCases = append(commandCases, fmt.Sprintf("    %s) flags='%s' words='%s' ;;\n",
			command.Name, strings.Join(words, " "), operandChoices(command)))
	}
	return fmt.Sprintf(`_avril() {
  local word=${COMP_WORDS[COMP_CWORD]} before=${COMP_WORDS[COMP_CWORD-1]} flags='--help --version' words=
  if [[ $word == = ]]; then word=; elif [[ $before == = ]]; then before=${COMP_WORDS[COMP_CWORD-2]}; fi
  if ((COMP_CWORD == 1)); then words='%s'; else case ${COMP_WORDS[1]} in
%s  esac; fi
  case $before in
%s  esac
  if [[ $word == -* ]]; then words=$flags; fi
  COMPREPLY=($(compgen -W "$words" -- "$word"))
}
complete -o default -F _avril avril
`, strings.Join(names, " "), strings.Join(commandCases, ""), strings.Join(valueCases, ""))
}

func zshCompletions(app *kong.Application) string {
	escape := strings.NewReplacer("[", `\[`, "]", `\]`, ":", `\:`).Replace
	var described, cases []string
	for _, command := range app.Children {
		described = append(described, singleQuoted(command.Name+":"+command.Help))
		specs := []string{"'*:file:_files'"}
		if words := operandChoices(command); words != "" {
			specs = []string{"'1:choice:(" + words + ")'"}
		}
		for _, flag := range visibleFlags(command) {
			action := map[string]string{"file": "_files", "dir": "_files -/"}[flag.Tag.Get("complete")]
			if flag.Enum != "" {
				action = "(" + choices(flag.Value) + ")"
			}
			help, value := "["+escape(flag.Help)+"]", ":"+flag.PlaceHolder+":"+action
			if takesOptionalValue(flag) {
				help = "=-" + help + ":" + value
			} else if !flag.IsBool() {
				help = "=" + help + value
			}
			for _, name := range longNames(flag) {
				specs = append(specs, singleQuoted("*--"+name+help))
			}
		}
		cases = append(cases, fmt.Sprintf("    %s) _arguments \\\n      %s ;;\n", command.Name, strings.Join(specs, " \\\n      ")))
	}
	return fmt.Sprintf(`#compdef avril
_avril() {
  local -a subcommands=(%s)
  if ((CURRENT == 2)); then _describe command subcommands; _files; return; fi
  shift words; ((CURRENT--))
  case $words[1] in
%s    *) _files ;;
  esac
}
if [[ $funcstack[1] == _avril ]]; then _avril "$@"; else compdef _avril avril; fi
`, strings.Join(described, " "), strings.Join(cases, ""))
}

func fishCompletions(app *kong.Application) string {
	var lines []string
	for _, command := range app.Children {
		lines = append(lines, fmt.Sprintf("complete -c avril -n __fish_use_subcommand -a %s -d %s", command.Name, singleQuoted(command.Help)))
		within := "complete -c avril -n '__fish_seen_subcommand_from " + command.Name + "'"
		if words := operandChoices(command); words != "" {
			lines = append(lines, within+" -f -a '"+words+"'")
		}
		for _, flag := range visibleFlags(command) {
			line := within + " -l " + strings.Join(longNames(flag), " -l ")
			if flag.Short != 0 {
				line += " -s " + string(flag.Short)
			}
			switch {
			case flag.IsBool():
			case flag.Tag.Has("complete"):
				line += " -r"
			default:
				line += " -x -a '" + choices(flag.Value) + "'"
			}
			lines = append(lines, line+" -d "+singleQuoted(flag.Help))
		}
	}
	return strings.Join(lines, "\n") + "\n"
}
