import {cached} from '../../base/cached.js';
import type {Position} from '../../base/position.js';
import {makesGroups, setsVariable, taskName} from '../../project/tasks/as-written.js';
import {placeOf} from '../../project/tasks/outline.js';
import type {Step} from '../../engine/index.js';
import type {Task} from '../../project/playbook.js';
import type {Host} from '../../project/project.js';
import {explainHost} from '../../explain/host.js';
import {explainStop} from '../../explain/run-outcome.js';
import {failureClause} from '../../explain/task-results.js';
import {capitalise, count, joinSentences, listHosts, quote} from '../../explain/words.js';
import {hostsThatRan, outcomeOf} from '../../timeline/step-counts.js';
import type {Timeline} from '../../timeline/timeline.js';
import {assumptionsDeciding} from '../guesses/deciding-assumptions.js';
import {findOpenDrain} from '../rule-parts/open-pair.js';
import {emptyVerdict} from './empty-slices.js';
import {named} from './tag-and-task-names.js';
import type {SliceFlag} from './slices.js';

/** A slice gets the first that applies. */
export const sliceVerdicts = ['fails', 'strands', 'empty', 'incomplete', 'completes'] as const;

export const sliceMeanings = {
	fails: 'A partial run fails.',
	strands: 'A partial run leaves healthy hosts out of service.',
	empty: 'A tag selects no task that does any work.',
	incomplete: 'A partial run loses a handler that the full run fires.',
};

/** `missed` is the task whose absence is to blame. */
export type SliceVerdict = {
	readonly verdict: (typeof sliceVerdicts)[number];
	readonly why: string;
	readonly at?: Position;
	readonly missed?: Task;
};

function assumptionNote(run: Timeline, step: Step | undefined, host: Host): string | undefined {
	const [first] = assumptionsDeciding(run, step ? [step] : [], [host]);
	return first && `This rests on an assumption at ${first}`;
}

/** The hosts that ran each handler, by its place. */
function handlersRun({steps}: Timeline): Map<string, {task: Task; hosts: Set<Host>}> {
	const handlers = new Map<string, {task: Task; hosts: Set<Host>}>();
	for (const step of steps.filter(({kind}) => kind === 'handler')) {
		const {hosts} = cached(handlers, placeOf(step.task), () => ({
			task: step.task,
			hosts: new Set<Host>(),
		}));
		for (const host of hostsThatRan(step)) {
			hosts.add(host);
		}
	}

	return handlers;
}

/** Whether a task that names no such variable may still be what gives it a value. */
function provides({project}: Timeline, task: Task, name: string): boolean {
	if (task.module === 'include_vars') {
		return project
			.filesRead()
			.some(
				file =>
					task.at.file !== file && file.text.split('\n').some(line => line.startsWith(`${name}:`)),
			);
	}

	return name === 'groups'
		? makesGroups(task)
		: name.startsWith('ansible_') && /(?:^setup|_facts)$/.test(task.module);
}

/** Judges partial runs against the full one. */
export class SliceJudge {
	private readonly handlers: ReturnType<typeof handlersRun>;

	constructor(private readonly full: Timeline) {
		this.handlers = handlersRun(full);
	}

	judge(slice: Timeline, sliceFlag: SliceFlag): SliceVerdict {
		slice.finish();
		const tasks = new Set(
			slice.steps.filter(({kind}) => kind !== 'meta').map(({task}) => placeOf(task)),
		);
		return (
			this.fails(slice, tasks) ??
			this.strands(slice) ??
			(sliceFlag.flag === '--tags'
				? emptyVerdict(this.full, slice, tasks, sliceFlag.value)
				: this.incomplete(slice)) ?? {
				verdict: 'completes',
				why: `It runs ${count(tasks.size, 'task')} and ends well.`,
			}
		);
	}

	private fails(slice: Timeline, kept: ReadonlySet<string>): SliceVerdict | undefined {
		if (slice.ending!.exitCode === 0) {
			return undefined;
		}

		const failure = [...slice.events.hostFailures.values()].at(0)?.at(0);
		if (!failure) {
			return {
				verdict: 'fails',
				why: explainStop(slice) ?? `Ansible exits with ${slice.ending!.exitCode}.`,
			};
		}

		const {step, outcome, host} = failure;
		// In `hostvars.db1.version` the variable is not the first word.
		const path =
			outcome.failure?.cause === 'template'
				? (outcome.failure.undefinedName?.match(/\w+/g) ?? [])
				: [];
		const names = path[0] === 'hostvars' || path[0] === 'vars' ? path.slice(1) : path.slice(0, 1);
		const skipped =
			names.length === 0
				? []
				: this.full.steps
						.filter(step => !kept.has(placeOf(step.task)) && hostsThatRan(step).length > 0)
						.map(({task}) => task);
		const missed =
			skipped.find(task => names.some(name => setsVariable(task, name))) ??
			skipped.find(task => names.some(name => provides(this.full, task, name)));
		const out = slice.fleet.filter(host => !slice.at(Infinity).isServing(host));
		const why = joinSentences([
			`${capitalise(failureClause(step, outcome, host.name, host.name))}.`,
			missed && `It is set by ${named(missed)}, which this run skips.`,
			out.length > 0 && `That leaves ${listHosts(out)} out of service.`,
			assumptionNote(slice, step, host),
		]);
		return {
			verdict: 'fails',
			why,
			at: step.task.at,
			missed,
		};
	}

	private strands(slice: Timeline): SliceVerdict | undefined {
		const end = slice.at(Infinity);
		const [host, ...rest] = end.hostsIn('stranded');
		if (!host) {
			return undefined;
		}

		const {step, out} = end.strandingOf(host)!;
		const why = joinSentences([
			explainHost(end, host),
			rest.length > 0 && `The same goes for ${listHosts(rest)}.`,
			assumptionNote(slice, findOpenDrain(end, host)?.out, host),
		]);
		return {
			verdict: 'strands',
			why,
			at: step.task.at,
			missed: slice.model.returnPaths.returnAfter(step, out),
		};
	}

	private incomplete(slice: Timeline): SliceVerdict | undefined {
		const ran = handlersRun(slice);
		for (const [place, {task, hosts}] of this.handlers) {
			const missing = [...hosts].filter(host => !ran.get(place)?.hosts.has(host));
			if (missing.length > 0) {
				const notifier = this.full.steps.find(step =>
					outcomeOf(step, missing[0]!)?.notified?.some(handler => placeOf(handler) === place),
				);
				const reason = notifier ? `: there, ${named(notifier.task)} notifies it` : '';
				const loss =
					`The handler ${quote(taskName(task))} does not run on ${listHosts(missing)}, ` +
					`as it does in the full run${reason}.`;
				return {
					verdict: 'incomplete',
					at: task.at,
					why: joinSentences([loss, assumptionNote(this.full, notifier, missing[0]!)]),
				};
			}
		}

		return undefined;
	}
}
