import {cached} from '../../base/cached.js';
import {formatPosition} from '../../base/position.js';
import type {Json, Step} from '../../engine/index.js';
import type {Condition, Task} from '../../project/playbook.js';
import type {Host} from '../../project/project.js';
import {sourceOf, withIncludes, writtenText} from '../../project/tasks/as-written.js';
import {outcomeOf} from '../../timeline/step-counts.js';
import type {Timeline} from '../../timeline/timeline.js';
import type {Mismatch} from './compare.js';
import {isAboutChange} from './deduce-faults.js';
import type {Evidence} from './evidence.js';
import {StepReferences} from './references.js';

/** Something that a log does not show, and that would explain a mismatch if it were so. */
export type Hunch = {readonly key: string; addTo(evidence: Evidence): void};

const factReference =
	/\bansible_(?:facts\W{1,2})?(?!facts\b|play_|failed_|check_mode|version|loop)(\w+)/g;
const literal = /(?<!\[)["']([^"']*)["']|\b(\d+)\b/g;

const textsOf = (conditions: readonly Condition[]) =>
	conditions.map(({value}) => writtenText(value));

/** Whether a mismatch that is only about a change could be removed by other facts. */
export const isChangeByFact = ({simulated}: Mismatch): boolean =>
	textsOf(simulated!.step.task.changedWhen).some(text => text.search(factReference) !== -1);

/** The values that could turn a condition over: those that it names, and their neighbours. */
function valuesIn(condition: string): Json[] {
	const named = [
		...condition.replaceAll(/default\(.*?\)|\[["']\w+["']]/g, '').matchAll(literal),
	].flatMap(([, text, digits]): Json[] =>
		digits ? [0, 1, -1].map(by => Number(digits) + by) : [text!],
	);
	return [...new Set([...named, 'Other'])];
}

/** The hosts may not be the machines that the profile of facts describes. */
function* aboutFacts(
	conditions: readonly string[],
	hosts: readonly Host[],
	everyone: number,
): Generator<Hunch> {
	for (const condition of conditions) {
		for (const [, name] of condition.matchAll(factReference)) {
			for (const value of valuesIn(condition)) {
				yield {
					key: JSON.stringify([name, value, hosts.map(({id}) => id)]),
					addTo(evidence) {
						for (const host of hosts) {
							evidence.addFact(name!, host, value, everyone);
						}
					},
				};
			}
		}
	}
}

/** A log does not show that a command returned 1, where failed_when let that pass. */
function* aboutReturnCodes(
	text: string,
	{index}: Step,
	hosts: readonly Host[],
	timeline: Timeline,
): Generator<Hunch> {
	const words = new Set(text.match(/\w+/g));
	const isProbe = ({task}: Step) => task.failedWhen.length > 0 && words.has(task.register!);
	const probe = timeline.steps.findLast(
		step => step.index < index && isProbe(step) && outcomeOf(step, hosts[0]!),
	);
	if (probe) {
		const references = new StepReferences(timeline);
		const reference = references.toTask(probe.task);
		yield {
			key: JSON.stringify([reference, hosts.map(({id}) => id)]),
			addTo(evidence) {
				for (const host of hosts) {
					evidence.addResult(
						reference,
						host,
						{rc: 1, failed: false},
						references.hostCountOf(probe.task),
					);
				}
			},
		};
	}
}

/** A meta verb leaves no result, so a log shows only by what follows whether it acted. */
function* aboutVerbs(
	mismatches: readonly Mismatch[],
	{steps, project}: Timeline,
): Generator<Hunch> {
	let first = Infinity;
	for (const {simulated} of mismatches.filter(each => !isAboutChange(each))) {
		first = Math.min(first, simulated ? simulated.step.index + 1 : steps.length);
	}

	const verbs = steps.slice(0, first + 1).filter(({kind}) => kind === 'meta');
	for (const {batch, outcomes} of verbs.reverse()) {
		const guess = outcomes
			.flatMap(({assumptions = []}) => assumptions)
			.findLast(({kind}) => kind === 'when');
		if (guess) {
			const at = formatPosition(guess.at);
			yield {
				key: JSON.stringify([at, batch.index]),
				addTo(evidence) {
					for (const host of batch.hosts) {
						evidence.addAnswer(at, host, !guess.assumed, project.inventory.hosts.length);
					}
				},
			};
		}
	}
}

/** The meta verbs between a step and the tasks before and after it. */
function verbsAround({index}: Step, {steps}: Timeline): Step[] {
	const verbs = [];
	for (const direction of [-1, 1]) {
		for (let at = index + direction; steps[at]?.kind === 'meta'; at += direction) {
			verbs.push(steps[at]!);
		}
	}

	return verbs;
}

/** For each task that went the other way on some hosts, earliest first, what it may have found. */
export function* hunchesAbout(
	mismatches: readonly Mismatch[],
	timeline: Timeline,
): Generator<Hunch> {
	const groups = new Map<Task, Map<string, {step: Step; hosts: Host[]}>>();
	const turned = mismatches
		.filter(each => (isAboutChange(each) ? isChangeByFact(each) : each.kind !== 'batch'))
		.filter(({simulated}) => simulated)
		.sort((a, b) => a.simulated!.step.index - b.simulated!.step.index);
	for (const {simulated, host} of turned) {
		const {step, outcome} = simulated!;
		const byStatus = cached(
			groups,
			step.task,
			() => new Map<string, {step: Step; hosts: Host[]}>(),
		);
		const {hosts} = cached(byStatus, outcome.status, () => ({step, hosts: []}));
		if (hosts.at(-1) !== host) {
			hosts.push(host);
		}
	}

	for (const {step, hosts} of [...groups.values()].flatMap(byStatus => [...byStatus.values()])) {
		const {task} = step;
		const conditions = textsOf([
			...withIncludes(task).flatMap(({when}) => when),
			...task.failedWhen,
			...task.changedWhen,
		]);
		const everyone = timeline.project.inventory.hosts.length;
		yield* aboutFacts(conditions, hosts, everyone);
		yield* aboutReturnCodes([sourceOf(task), ...conditions].join(' '), step, hosts, timeline);
		yield* aboutFacts(
			textsOf(verbsAround(step, timeline).flatMap(({task}) => task.when)),
			hosts,
			everyone,
		);
	}

	yield* aboutVerbs(mismatches, timeline);
}
