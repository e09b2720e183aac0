import type {Check} from '../check/check.js';
import type {Fix} from '../fix/fix.js';
import type {Timeline} from '../timeline/timeline.js';
import {mendingOf, showsMend} from './mending.js';
import type {Session} from './session.js';
import {checkOf} from './sweep-view.js';

/** A run up to this size is swept in seconds, so nobody has to ask. */
const isQuickToSweep = ({isFinished, steps, fleet}: Timeline) =>
	isFinished && steps.length <= 1000 && fleet.length <= 1000;

/** The sweeps before and after a change of playbook or settings, to tell whether it is safer. */
export function sweepsToCompare({previous, timeline, guide}: Session): [Check, Check] | undefined {
	const isWanted = previous && !guide && previous.timeline.model !== timeline.model;
	return isWanted && isQuickToSweep(previous.timeline) && isQuickToSweep(timeline)
		? [checkOf(previous), checkOf({timeline})]
		: undefined;
}

/** The next thing that the open view has yet to simulate. */
export function nextJob(session: Session): Timeline | Check | Fix | undefined {
	const {timeline, previous, view} = session;
	const jobs = [
		timeline,
		...(view === 'compare' && previous
			? [previous.timeline, ...(sweepsToCompare(session) ?? [])]
			: []),
		...(view === 'sweep' ? [checkOf(session)] : []),
		showsMend(session) ? mendingOf(session)?.fix : undefined,
	];
	return jobs.find(job => job && !job.isFinished);
}

/** Simulates for about that long. */
export function work(session: Session, milliseconds: number): void {
	const deadline = performance.now() + milliseconds;
	for (
		let job = nextJob(session);
		job;
		job = performance.now() < deadline ? nextJob(session) : undefined
	) {
		job.work(deadline - performance.now());
	}
}
