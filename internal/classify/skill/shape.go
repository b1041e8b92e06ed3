package skill

import "fmt"

const fewestPhases = 3

// phases counts the phases that the skill numbers, or the nodes and tasks that its code defines.
func (d *document) phases() int {
	inCode := max(d.inCode("add_node("), d.inCode("Task("), d.inCode("@task"))
	longest := 0
	for _, run := range d.outline.runs {
		if run.longest >= fewestPhases {
			return max(run.longest, inCode)
		}
		longest = max(longest, run.longest)
	}
	return max(longest, inCode)
}

// shape also returns the phase count, which it estimates where phases are implied but not numbered.
func (d *document) shape(archetype Archetype, phases int) (axis[Shape], int) {
	usuallySequential := archetype == Analysis || archetype == Generation || archetype == Diagnosis
	named := max(d.outline.runs[phaseHeadings].longest, d.outline.runs[stepHeadings].longest)
	const severalSections = 5
	switch {
	case archetype == Integration && named <= fewestPhases:
		return axis[Shape]{OneShot, 0.8, "a wrapper: each request is one call"}, 1
	case phases >= fewestPhases && (archetype != Knowledge || named > 0 || d.outline.runs[numberedHeadings].longest == phases):
		return axis[Shape]{Sequential, 0.85, fmt.Sprintf("%d numbered phases, each feeding the next", phases)}, phases
	case phases == 2 && usuallySequential:
		return axis[Shape]{Sequential, 0.6, "two phases, the first feeding the second"}, phases
	case usuallySequential && d.outline.headings >= severalSections:
		return axis[Shape]{Sequential, 0.5, "no numbered phases; taken as gathering input, working on it and presenting the result"}, fewestPhases
	}
	return axis[Shape]{OneShot, 0.75, "flat: no run of phases, so everything applies at once"}, 1
}
