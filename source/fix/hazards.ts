import {cached} from '../base/cached.js';
import {InputError} from '../base/input-error.js';
import type {Finding} from '../check/finding.js';
import type {Advice, Harm} from '../check/finding-rule.js';
import {ruleOf} from '../check/findings/index.js';
import {harmsIn} from '../check/harms.js';
import type {Fault} from '../engine/index.js';
import type {Timeline} from '../timeline/timeline.js';
import type {Draft} from './draft.js';

/**
 * A finding that fails the build, with the draft and the release that it was found on. One run
 * with its fault shows whether another draft still has it, which is far cheaper than a sweep.
 */
export type Hazard = {readonly finding: Finding; readonly draft: Draft; readonly release?: string};

/** An id outlasts edits, but stays the same when a service goes down for another reason. */
export const keyOf = ({id, reason}: Finding): string => `${id} ${reason}`;

export type Advised = {readonly harm: Harm; readonly advice: Advice};

const baselines = new WeakMap<Timeline, Harm[]>();

export const runWith = (healthy: Timeline, fault?: Fault): Timeline =>
	fault ? healthy.withFaults([...healthy.setup.faults, fault]) : healthy;

/** What one fault does that would fail the build. With no fault, what the healthy run does. */
function harmsOf(healthy: Timeline, fault?: Fault): Advised[] {
	const known = cached(baselines, healthy, () => harmsIn(healthy, {known: []}));
	const run = runWith(healthy, fault);
	return (fault ? harmsIn(run, {known}) : known)
		.map(harm => ({harm, advice: ruleOf(harm.kind).advise({run, end: run.at(Infinity), harm})}))
		.filter(({advice}) => advice.note === undefined);
}

export const faultIn = (draft: Draft, {finding, draft: origin}: Hazard): Fault | undefined =>
	finding.example && draft.followFault(finding.example.fault, origin);

/** A fault that names a task of another draft has nothing to act on. */
function unlessTaskIsGone<Result>(work: () => Result): Result | undefined {
	try {
		return work();
	} catch (error) {
		if (error instanceof InputError) {
			return undefined;
		}

		throw error;
	}
}

export const playOf = ({step}: Harm): string | undefined => step?.batch.play.name;

const isAlike = (a: Harm, b: Harm) => a.kind === b.kind && a.subject === b.subject;

/** The hazard's harm in a draft, with the advice that it gets there, if its fault still does it. */
export function harmIn(draft: Draft, hazard: Hazard): Advised | undefined {
	const {finding, release} = hazard;
	const harms = unlessTaskIsGone(() => harmsOf(draft.runOn(release), faultIn(draft, hazard)));
	return harms?.find(({harm}) => isAlike(harm, finding) && playOf(harm) === playOf(finding));
}

/** Whether the hazard's fault, or losing that host there, does a new kind of harm after a mend. */
export function bringsOtherHarm(before: Draft, after: Draft, hazard: Hazard): boolean {
	const harmsAround = (draft: Draft) => {
		const fault = faultIn(draft, hazard);
		const isFailure = fault?.kind === 'fail' && hazard.finding.example!.trials.kind === 'fail';
		const faults = isFailure ? [fault, {...fault, kind: 'unreachable'} as const] : [fault];
		return faults.flatMap(
			each => unlessTaskIsGone(() => harmsOf(draft.runOn(hazard.release), each)) ?? [],
		);
	};

	const known = harmsAround(before);
	return harmsAround(after).some(({harm}) => !known.some(old => isAlike(old.harm, harm)));
}

/** Whether Ansible exited with a failure under the hazard's fault, and now exits with 0. */
export function hidesFailure(before: Draft, after: Draft, hazard: Hazard): boolean {
	const exitCodeIn = (draft: Draft) =>
		unlessTaskIsGone(() => {
			const run = runWith(draft.runOn(hazard.release), faultIn(draft, hazard));
			run.finish();
			return run.ending!.exitCode;
		});
	return exitCodeIn(after) === 0 && exitCodeIn(before) !== 0;
}
