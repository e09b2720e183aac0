import {InputError} from '../../base/input-error.js';
import {defaultVersion} from '../../base/releases/release.js';
import {otherProfiles, type RunOptions} from '../../engine/index.js';
import type {Project} from '../../project/project.js';
import {projectOf, type Setup} from '../../setup/setup.js';
import {openTimeline, type Timeline} from '../../timeline/timeline.js';
import type {ReconciledRun} from '../reconcile-with-recap.js';
import {compare, type Comparison} from './compare.js';
import {deduce, isAboutChange} from './deduce-faults.js';
import {Evidence} from './evidence.js';
import {hunchesAbout, isChangeByFact} from './fact-hunches.js';
import {loggedTrails, type Logged, type Trails} from './host-results.js';

/** A simulation, held against a log. */
export type Attempt = Comparison & {
	readonly timeline: Timeline;
	readonly trails: Trails<Logged>;
	readonly evidence: Evidence;
	/** Options that the user did not give. */
	readonly inferred: RunOptions;
};

/** Each round simulates the whole run, and mends all that it can see. Few logs need ten. */
const mostRounds = 100;

/** Hunches and options are tried only until the simulations have held this many results in all. */
const mostGuessedResults = 1_000_000;
const mostHunches = 40;

/** The last release before the changes of run control and of templating that most logs show. */
const olderRelease = '2.16.3';

const isFit = ({mismatches}: Comparison) => mismatches.every(each => isAboutChange(each));

const isWorthHunches = ({mismatches}: Comparison) =>
	mismatches.some(each => !isAboutChange(each) || isChangeByFact(each));

const scoreOf = ({matches, mismatches}: Comparison) => matches - mismatches.length;

const better = (known: Attempt, next: Attempt | undefined) =>
	next && scoreOf(next) > scoreOf(known) ? next : known;

class Retracer {
	private readonly projects = new Map<
		string | undefined,
		{project: Project; trails: Trails<Logged>}
	>();

	private resultsLeft = Infinity;

	constructor(
		private readonly run: ReconciledRun,
		private readonly base: Setup,
		private readonly loaded?: Project,
	) {}

	retrace(): Attempt {
		const plain = this.converge(this.attempt(new Evidence(), {}));
		if (!isWorthHunches(plain)) {
			return plain;
		}

		this.resultsLeft = Math.max(mostGuessedResults, plain.matches * 10);
		let best = plain;
		for (const options of this.otherOptions(plain)) {
			best = isFit(best)
				? best
				: better(best, this.guess(new Evidence(), {...best.inferred, ...options}));
		}

		best = this.followHunches(best);
		// A guess that still leaves the two apart would only mislead.
		return isFit(best) ? this.withFewestOptions(best) : plain;
	}

	private attempt(evidence: Evidence, inferred: RunOptions): Attempt {
		const setup = evidence.addTo({...this.base, options: {...this.base.options, ...inferred}});
		const version = setup.options.ansibleVersion;
		if (!this.projects.has(version)) {
			const project = projectOf(setup, this.loaded);
			this.projects.set(version, {project, trails: loggedTrails(this.run, project.inventory)});
		}

		const {project, trails} = this.projects.get(version)!;
		const timeline = openTimeline(setup, project);
		const comparison = compare(timeline, this.run, trails);
		this.resultsLeft -= comparison.matches + comparison.mismatches.length;
		return {...comparison, timeline, trails, evidence, inferred};
	}

	/** A log can name what the project cannot have, and a project may not load under a release. */
	private tryAttempt(evidence: Evidence, inferred: RunOptions): Attempt | undefined {
		try {
			return this.attempt(evidence, inferred);
		} catch (error) {
			if (error instanceof InputError) {
				return undefined;
			}

			throw error;
		}
	}

	private converge(start: Attempt): Attempt {
		let attempt = start;
		for (let round = 0; round < mostRounds; round++) {
			const evidence = attempt.evidence.copy();
			const isNews = deduce(attempt.timeline, this.run, attempt, evidence);
			const next = isNews ? this.tryAttempt(evidence, attempt.inferred) : undefined;
			if (!next) {
				break;
			}

			attempt = next;
		}

		return attempt;
	}

	private guess(evidence: Evidence, inferred: RunOptions): Attempt | undefined {
		const first = this.resultsLeft > 0 ? this.tryAttempt(evidence, inferred) : undefined;
		return first && this.converge(first);
	}

	private followHunches(start: Attempt): Attempt {
		const tried = new Set<string>();
		let best = start;
		while (isWorthHunches(best) && tried.size < mostHunches && this.resultsLeft > 0) {
			const hunch = [...hunchesAbout(best.mismatches, best.timeline)].find(
				({key}) => !tried.has(key),
			);
			if (!hunch) {
				break;
			}

			const evidence = best.evidence.copy();
			tried.add(hunch.key);
			hunch.addTo(evidence);
			best = better(best, this.guess(evidence, best.inferred));
		}

		return best;
	}

	/** An option may have helped only for want of a hunch that came after it. */
	private withFewestOptions(start: Attempt): Attempt {
		let best = start;
		for (const name of ['limit', 'facts'] as const) {
			const {[name]: dropped, ...rest} = best.inferred;
			const without = dropped === undefined ? undefined : this.tryAttempt(best.evidence, rest);
			best = without && scoreOf(without) >= scoreOf(best) ? without : best;
		}

		return best;
	}

	/** What else may have been on the command line, or true of the hosts, the likeliest first. */
	private otherOptions({timeline}: Attempt): RunOptions[] {
		const {limit, facts, ansibleVersion} = this.base.options;
		const {recap = new Map<never, never>(), batches} = this.run;
		const names = [...recap.keys()].map(({name}) => name);
		// A limit would explain away the hosts that a stop kept the run from, and they matter most.
		const mayHaveStopped =
			batches.some(({ranOutOfHosts}) => ranOutOfHosts) ||
			[...recap.values()].every(({failed, unreachable}) => failed + unreachable > 0);
		const mayBeLimited = !mayHaveStopped && names.length < timeline.project.inventory.hosts.length;
		const readsFacts = timeline.steps.some(({outcomes}) =>
			outcomes[0]?.assumptions?.some(({kind}) => kind === 'fact'),
		);
		const releases = [olderRelease, defaultVersion].filter(
			version => version !== timeline.project.release.version,
		);
		return [
			...(limit === undefined && mayBeLimited ? [{limit: names.join(',')}] : []),
			...(facts === undefined && readsFacts
				? otherProfiles(timeline.project).map(facts => ({facts}))
				: []),
			...(ansibleVersion === undefined ? releases.map(ansibleVersion => ({ansibleVersion})) : []),
		];
	}
}

/** Finds the faults and answers with which a project's simulation does what the log shows. */
export function retrace(run: ReconciledRun, given: Setup, loaded?: Project): Attempt {
	const options = {
		...given.options,
		ansibleVersion: given.options.ansibleVersion ?? run.release,
		check: given.options.check ?? (run.isCheck || undefined),
	};
	return new Retracer(run, {...given, options}, loaded).retrace();
}
