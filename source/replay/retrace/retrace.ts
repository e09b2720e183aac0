import {InputError} from '../../base/input-error.js';
import {knownVersions} from '../../base/releases/release.js';
import {factProfiles, type RunOptions} from '../../engine/index.js';
import type {Project} from '../../project/project.js';
import {sourceOf} from '../../project/tasks/as-written.js';
import {projectOf, type Setup} from '../../setup/setup.js';
import {outcomeOf} from '../../timeline/step-counts.js';
import {openTimeline, type Timeline} from '../../timeline/timeline.js';
import type {ReconciledRun} from '../reconcile.js';
import {compare, type Comparison, type Mismatch} from './compare.js';
import {deduce, isAboutChange} from './deduce.js';
import {Evidence} from './evidence.js';
import {StepReferences} from './references.js';
import {loggedTrails, type Logged, type Trails} from './trails.js';

/** A simulation that has been brought as near to a log as faults and answers can bring it. */
export type Attempt = Comparison & {
	readonly timeline: Timeline;
	readonly trails: Trails<Logged>;
	readonly evidence: Evidence;
};

export type Retrace = Attempt & {
	/** Options that the user did not give, and that the log fits only with. */
	readonly inferred: RunOptions;
};

/** Each round simulates the whole run, and mends all that it can see. Few logs need ten. */
const mostRounds = 100;
const mostHunches = 12;

const isFit = ({mismatches}: Comparison) => mismatches.every(each => isAboutChange(each));

const scoreOf = ({matches, mismatches}: Comparison) => matches - mismatches.length;

class Retracer {
	private readonly trails: Trails<Logged>;

	constructor(
		private readonly run: ReconciledRun,
		private readonly base: Setup,
		private readonly project: Project,
	) {
		this.trails = loggedTrails(run, project.inventory);
	}

	retrace(): Attempt {
		let best = this.converge(new Evidence());
		const tried = new Set<string>();
		while (!isFit(best) && tried.size < mostHunches) {
			const evidence = this.withHunch(best, tried);
			if (!evidence) {
				break;
			}

			const attempt = this.converge(evidence);
			best = scoreOf(attempt) > scoreOf(best) ? attempt : best;
		}

		return best;
	}

	private attempt(evidence: Evidence): Attempt {
		const timeline = openTimeline(evidence.addTo(this.base), this.project);
		const {run, trails} = this;
		return {...compare(timeline, run, trails), timeline, trails, evidence};
	}

	private converge(start: Evidence): Attempt {
		let attempt = this.attempt(start);
		for (let round = 0; round < mostRounds; round++) {
			const evidence = attempt.evidence.copy();
			if (!deduce(attempt.timeline, this.run, attempt.mismatches, evidence)) {
				break;
			}

			try {
				attempt = this.attempt(evidence);
			} catch (error) {
				// The log names a host or a task that the project cannot have.
				if (error instanceof InputError) {
					break;
				}

				throw error;
			}
		}

		return attempt;
	}

	/**
	 * A log does not show that a command returned 1 where failed_when let that pass. That may be so
	 * if a task which reads the command's result went the other way.
	 */
	private withHunch(
		{mismatches, timeline, evidence}: Attempt,
		tried: Set<string>,
	): Evidence | undefined {
		const references = new StepReferences(timeline);
		const probeOf = ({simulated, host}: Mismatch) => {
			const {task, index} = simulated!.step;
			const conditions = task.when.map(({at}) => sourceOf({...task, at, lastLine: at.line}));
			const words = new Set([sourceOf(task), ...conditions].join(' ').match(/\w+/g));
			return timeline.steps.findLast(
				step =>
					step.index < index &&
					step.task.failedWhen.length > 0 &&
					words.has(step.task.register!) &&
					outcomeOf(step, host),
			)?.task;
		};

		const results = mismatches.filter(each => each.kind === 'result' && !isAboutChange(each));
		const firsts = new Map(results.toReversed().map(each => [each.simulated!.step.task, each]));
		for (const [task, first] of [...firsts].reverse()) {
			const probe = probeOf(first);
			const reference = probe && references.toTask(probe);
			if (reference !== undefined && !tried.has(reference)) {
				const hunch = evidence.copy();
				tried.add(reference);
				for (const {host} of results.filter(({simulated}) => simulated!.step.task === task)) {
					hunch.addResult(reference, host, {rc: 1, failed: false}, references.hostCountOf(probe!));
				}

				return hunch;
			}
		}

		return undefined;
	}
}

/** What else may have been on the command line, or true of the hosts, in the order of likelihood. */
function otherOptions(run: ReconciledRun, {options}: Setup, {timeline}: Attempt): RunOptions[] {
	const names = [...(run.recap?.keys() ?? [])].map(({name}) => name);
	// A limit would explain away the hosts that a stop kept the run from, and they matter most.
	const mayHaveStopped =
		run.batches.some(({ranOutOfHosts}) => ranOutOfHosts) ||
		[...(run.recap?.values() ?? [])].every(({failed, unreachable}) => failed + unreachable > 0);
	const isNarrower = names.length < timeline.source.recap().size;
	const readsFacts = timeline.steps.some(({outcomes}) =>
		outcomes[0]?.assumptions?.some(({kind}) => kind === 'fact'),
	);
	const [, , older, , , , newest] = knownVersions;
	const releases = [older, newest].filter(version => version !== timeline.project.release.version);
	return [
		...(options.limit === undefined && isNarrower && !mayHaveStopped
			? [{limit: names.join(',')}]
			: []),
		...(options.facts === undefined && readsFacts
			? factProfiles.slice(1).map(facts => ({facts}))
			: []),
		...(options.ansibleVersion === undefined
			? releases.map(ansibleVersion => ({ansibleVersion}))
			: []),
	];
}

/** Finds the faults and answers with which a project's simulation does what the log shows. */
export function retrace(run: ReconciledRun, given: Setup, loaded?: Project): Retrace {
	const stated = {
		...given.options,
		ansibleVersion: given.options.ansibleVersion ?? run.release,
		check: given.options.check ?? (run.isCheck || undefined),
	};
	const base = {...given, options: stated};
	const project = projectOf(base, loaded);
	const attemptWith = (inferred: RunOptions): Retrace => {
		const setup = {...base, options: {...stated, ...inferred}};
		return {...new Retracer(run, setup, projectOf(setup, project)).retrace(), inferred};
	};

	let best = attemptWith({});
	for (const options of isFit(best) || best.matches === 0 ? [] : otherOptions(run, base, best)) {
		try {
			const attempt = isFit(best) ? best : attemptWith({...best.inferred, ...options});
			best = scoreOf(attempt) > scoreOf(best) ? attempt : best;
		} catch (error) {
			// The playbook does not even load under that release, so it is not the one.
			if (!(error instanceof InputError)) {
				throw error;
			}
		}
	}

	return best;
}
