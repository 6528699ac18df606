// Command kubernetes lints an Indexed Job over --shard, with no cluster. It is a module of
// its own to keep Kubernetes' types out of avril's dependencies.
package main

import (
	"errors"
	"fmt"
	"os"
	"slices"
	"strings"

	batch "k8s.io/api/batch/v1"
	core "k8s.io/api/core/v1"
	"sigs.k8s.io/json"
	"sigs.k8s.io/yaml"
)

func main() {
	for _, path := range os.Args[1:] {
		if err := lint(path); err != nil {
			fmt.Fprintf(os.Stderr, "%s: %v\n", path, err)
			os.Exit(1)
		}
	}
}

// lint decodes as the API server does: a field that is unknown, repeated or in the wrong case is a fault.
func lint(path string) error {
	text, err := os.ReadFile(path)
	if err == nil {
		text, err = yaml.YAMLToJSONStrict(text)
	}
	if err != nil {
		return err
	}
	var job batch.Job
	faults, err := json.UnmarshalStrict(text, &job)
	if err != nil {
		return err
	}
	return errors.Join(append(faults, checkJob(&job))...)
}

func checkJob(job *batch.Job) error {
	spec, pod := job.Spec, job.Spec.Template.Spec
	switch {
	case job.GroupVersionKind() != batch.SchemeGroupVersion.WithKind("Job"):
		return errors.New("it is not a batch/v1 Job")
	case spec.CompletionMode == nil || *spec.CompletionMode != batch.IndexedCompletion || spec.Completions == nil:
		return errors.New("it needs completionMode: Indexed, and completions")
	case pod.RestartPolicy != core.RestartPolicyNever:
		return errors.New("it needs restartPolicy: Never, or a failed shard runs again")
	case len(pod.Containers) != 1:
		return errors.New("it needs one container")
	}
	container := pod.Containers[0]
	shard := fmt.Sprintf("--shard=$((JOB_COMPLETION_INDEX + 1))/%d ", *spec.Completions)
	if !strings.Contains(strings.Join(container.Command, " ")+" ", shard) {
		return fmt.Errorf("the command needs %sto run each file once", shard)
	}
	for _, mount := range container.VolumeMounts {
		if !slices.ContainsFunc(pod.Volumes, func(v core.Volume) bool { return v.Name == mount.Name }) {
			return fmt.Errorf("there is no volume %q to mount", mount.Name)
		}
	}
	return nil
}
