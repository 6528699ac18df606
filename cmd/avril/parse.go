package main

import (
	"errors"
	"fmt"
	"io"
	"os"
	"slices"
	"strings"

	"github.com/alecthomas/kong"

	"avril/pkg/options"
)

// errHelpShown ends a parse that has done all that was asked.
var errHelpShown = errors.New("help shown")

// invocation is a parsed command line.
type invocation struct {
	commandLine
	model *kong.Application
	// command is empty for `avril --version`.
	command string
	// replay holds the flags that belong in a reproduce line.
	replay []string
	node   options.Program
}

// parse sorts the arguments before kong sees them, because kong wants paths in one
// stretch, cannot stop at a program's name, and takes `--allow-read=` for the bare flag.
func parse(args []string) (*invocation, error) {
	in := new(invocation)
	if in.takeFlagless(args) {
		return in, nil
	}
	parser, err := kong.New(&in.commandLine,
		kong.Name("avril"), kong.Description("A JavaScript and TypeScript test runner that no test can hang."),
		kong.Help(printHelp), kong.Exit(func(int) {}))
	if err != nil {
		return in, err
	}
	in.model = parser.Model
	node, args := in.pickCommand(args)
	flags, operands, err := in.split(node, args)
	if err != nil {
		return in, err
	}
	switch {
	case slices.Contains(flags, "--help") || slices.Contains(flags, "-h"):
		return in, showHelp(parser, in.command)
	case slices.Contains(flags, "--version") || slices.Contains(flags, "-V"):
		in.command = ""
		return in, nil
	case node.Name == "test":
		_, err = parser.Parse(append([]string{"test"}, flags...))
		in.Test.Paths = operands
	case node.Name != "run":
		_, err = parser.Parse(slices.Concat([]string{node.Name}, flags, operands))
	default:
		if _, err = parser.Parse(append([]string{"run"}, flags...)); err == nil {
			err = in.takeProgram(operands)
		}
	}
	return in, err
}

// takeFlagless spares the commonest command lines the millisecond that kong needs to learn the grammar.
func (in *invocation) takeFlagless(args []string) bool {
	isFlag := func(arg string) bool { return strings.HasPrefix(arg, "-") }
	if len(args) > 0 && args[0] == "test" && !slices.ContainsFunc(args, isFlag) {
		in.command, in.Test.Paths = "test", args[1:]
		return true
	}
	if len(args) > 0 && args[0] == "run" {
		args = args[1:]
	}
	// No command has a dot in its name.
	return len(args) > 0 && !isFlag(args[0]) && strings.Contains(args[0], ".") && in.takeProgram(args) == nil
}

// pickCommand takes anything that names no command for `avril run`.
func (in *invocation) pickCommand(args []string) (command *kong.Node, rest []string) {
	named := func(name string) *kong.Node {
		if i := slices.IndexFunc(in.model.Children, func(n *kong.Node) bool { return n.Name == name }); i >= 0 {
			return in.model.Children[i]
		}
		return nil
	}
	if len(args) > 0 && args[0] == "help" {
		args = append(slices.Clone(args[1:]), "--help")
	}
	if len(args) > 0 && named(args[0]) != nil {
		in.command = args[0]
		return named(args[0]), args[1:]
	}
	return named("run"), args
}

func (in *invocation) takeProgram(operands []string) error {
	named := len(operands) > 0
	if in.node.Source == nil && (named && operands[0] == "-" || !named && in.node.Extension != "") {
		source, err := io.ReadAll(os.Stdin)
		if err != nil {
			return err
		}
		in.node.Source = new(string(source))
	}
	if in.Run.Node = in.node; in.node.Source != nil {
		in.command, in.Run.File, in.Run.Args = "run", options.InlineName, operands
		return nil
	}
	if len(operands) == 0 || operands[0] == "" {
		if in.command == "" {
			return errors.New("expected a command, such as `avril test`, or a file to run")
		}
		return errors.New("expected a file to run")
	}
	file := operands[0]
	if info, err := os.Stat(file); in.command == "" && !strings.ContainsAny(file, "./:") && (err != nil || info.IsDir()) {
		if file == "test" {
			return errors.New("flags go after the command, as in `avril test -0`")
		}
		return fmt.Errorf("%q is neither a command nor a file", file)
	}
	in.command, in.Run.File, in.Run.Args = "run", file, operands[1:]
	return nil
}

// split separates flags, each with its value attached, from operands.
func (in *invocation) split(command *kong.Node, args []string) (flags, operands []string, err error) {
	for len(args) > 0 {
		arg := args[0]
		if arg == "--" {
			return flags, append(operands, args[1:]...), nil
		}
		if len(arg) < 2 || arg[0] != '-' {
			if command.Name == "run" {
				return flags, args, nil
			}
			operands, args = append(operands, arg), args[1:]
			continue
		}
		if command.Name == "run" {
			rest, known, err := takeNodeFlag(&in.node, args)
			if err != nil {
				return nil, nil, err
			}
			if args = rest; known {
				continue
			}
		}
		args = args[1:]
		flag, value, hasValue := findFlag(command, arg)
		if flag == nil { // Kong has the better message, with a suggestion.
			flags = append(flags, arg)
			continue
		}
		if !hasValue && !flag.IsBool() {
			if len(args) == 0 || strings.HasPrefix(args[0], "--") {
				return nil, nil, fmt.Errorf("--%s needs a value, as in --%[1]s=%s", flag.Name, flag.PlaceHolder)
			}
			value, hasValue, args = args[0], true, args[1:]
		}
		if hasValue && value == "" {
			if flag.Tag.Has("empty") {
				continue
			}
			return nil, nil, fmt.Errorf("--%s= has an empty value; is a variable unset?", flag.Name)
		}
		if hasValue {
			arg = "--" + flag.Name + "=" + value
		}
		flags = append(flags, arg)
		if !flag.Tag.Has("replay") {
			in.replay = append(in.replay, arg)
		}
	}
	return flags, operands, nil
}

// findFlag understands --name, --name=value, -x, -x=value and -xvalue.
func findFlag(command *kong.Node, arg string) (flag *kong.Flag, value string, hasValue bool) {
	name, value, hasValue := strings.Cut(arg, "=")
	long, isLong := strings.CutPrefix(name, "--")
	for _, flag := range command.Flags {
		switch {
		case isLong && (long == flag.Name || slices.Contains(flag.Aliases, long)), name == "-"+string(flag.Short):
			return flag, value, hasValue
		case !isLong && rune(arg[1]) == flag.Short && !flag.IsBool():
			return flag, arg[2:], true
		}
	}
	return nil, "", false
}

func showHelp(parser *kong.Kong, command string) error {
	ctx, err := kong.Trace(parser, strings.Fields(command))
	if err == nil {
		err = ctx.PrintUsage(false)
	}
	if err != nil {
		return err
	}
	return errHelpShown
}

// printHelp shows optional values, which kong's own help has no notation for.
func printHelp(settings kong.HelpOptions, ctx *kong.Context) error {
	for _, command := range ctx.Model.Children {
		for _, flag := range command.Flags {
			if takesOptionalValue(flag) {
				flag.Name += "[=" + flag.PlaceHolder + "]"
			}
		}
	}
	return kong.DefaultHelpPrinter(settings, ctx)
}

func takesOptionalValue(flag *kong.Flag) bool { return flag.IsBool() && flag.PlaceHolder != "" }
