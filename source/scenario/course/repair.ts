import {cached} from '../../base/cached.js';
import {InputError} from '../../base/input-error.js';
import {path} from '../../base/platform.js';
import {printable} from '../../base/printable.js';
import {Check} from '../../check/check.js';
import type {Step} from '../../engine/index.js';
import {listHosts, quote} from '../../explain/words.js';
import type {Host} from '../../project/project.js';
import {ownName} from '../../project/tasks/as-written.js';
import type {Setup} from '../../setup/setup.js';
import {hostsThatRan} from '../../timeline/step-counts.js';
import {openTimeline, type Timeline} from '../../timeline/timeline.js';
import type {Challenge} from '../scenario.js';
import {judgeOutcome, type Judgement} from './challenge.js';

/** The files that a learner gets a copy of: all that are inline, but for the inventory. */
export function filesToRepair({
	sources: {files = {}, playbooks, inventories},
}: Setup): Record<string, string> {
	if (!playbooks.every(name => Object.hasOwn(files, name))) {
		throw new InputError('A repair challenge needs its playbook written inside the scenario.', {
			hint: 'The learner edits a copy of it. Put it after "playbook: |", or under "files".',
		});
	}

	const entries = Object.entries(files).filter(([name]) => !inventories.includes(name));
	const leadsOut = (name: string) =>
		/^[/\\~]|^\w:/.test(name) || name.split(/[/\\]/).includes('..');
	const outside = entries.find(([name]) => leadsOut(name));
	if (outside) {
		throw new InputError(`A repair challenge cannot hand out "${outside[0]}".`, {
			hint: 'Its files are copied into one folder, so their names must stay inside it.',
		});
	}

	return Object.fromEntries(entries);
}

/** The challenge's run, made from the learner's copy of its files. The inventory stays its own. */
export function setupInFolder(setup: Setup, folder: string): Setup {
	const {sources} = setup;
	const copied = filesToRepair(setup);
	const kept = Object.entries(sources.files ?? {}).filter(([name]) => !Object.hasOwn(copied, name));
	const isOnDisk = (name: string) =>
		!name.includes(',') && !Object.hasOwn(sources.files ?? {}, name);
	const inventories = sources.inventories.map(name =>
		isOnDisk(name) ? path.resolve(sources.folder, name) : name,
	);
	return {...setup, sources: {...sources, folder, inventories, files: Object.fromEntries(kept)}};
}

/**
 * The same for a task wherever it is moved to, and different if it is made to do something else.
 */
function signatureOf({task, outcomes}: Step): string {
	const effects = outcomes.find(({effects}) => effects)?.effects ?? [];
	return JSON.stringify([ownName(task), task.module, effects.map(({direction}) => direction)]);
}

/** For each host, the tasks that ran on it, in order. */
function workOf(run: Timeline): Map<string, Step[]> {
	run.finish();
	const work = new Map<string, Step[]>();
	for (const step of run.steps.filter(({kind, task}) => kind !== 'meta' && !task.implicit)) {
		for (const {name} of hostsThatRan(step)) {
			cached(work, name, (): Step[] => []).push(step);
		}
	}

	return work;
}

/** Deleting the work is no repair. */
function lostWork(original: Timeline, mended: Timeline): string | undefined {
	const done = workOf(mended);
	const missing = new Map<string, Array<Pick<Host, 'name'>>>();
	for (const [name, steps] of workOf(original)) {
		const signatures = new Set(done.get(name)?.map(step => signatureOf(step)));
		for (const step of steps.filter(step => !signatures.has(signatureOf(step)))) {
			cached(missing, ownName(step.task), () => []).push({name});
		}
	}

	const [task, hosts] = [...missing][0] ?? [];
	return task && `${quote(task)} must still do its work on ${listHosts(hosts!)}.`;
}

/** Nor is ignoring a failure. */
function silencedFailure(original: Timeline, mended: Timeline): string | undefined {
	const [host, steps = []] = [...workOf(original)][0] ?? [];
	const isLoud = (run: Timeline, task: string) =>
		run.withFaults([{kind: 'fail', host: host!, task}]).at(Infinity).timeline.ending!.exitCode !==
		0;
	const silenced = steps
		.map(({task}) => ownName(task))
		.find(task => isLoud(original, task) && !isLoud(mended, task));
	return silenced && `When ${quote(silenced)} fails, the run must still end with an error.`;
}

function judge(
	challenge: Challenge,
	start: Setup,
	{setup: {sources}, project}: Timeline,
): Judgement {
	const original = openTimeline({...start, faults: []});
	const mended = openTimeline({...start, sources, faults: []}, project);
	mended.finish();
	if (mended.ending!.exitCode !== 0) {
		return {kind: 'missed', reason: 'the playbook fails with no fault at all.'};
	}

	const foul = lostWork(original, mended) ?? silencedFailure(original, mended);
	if (foul) {
		return {kind: 'foul', reason: printable(foul)};
	}

	const check = new Check(mended);
	check.work();
	// A note is of something that no playbook can prevent, or that is only possible.
	const finding = check.findings.find(({kind, note}) => !note && challenge.repair!.includes(kind));
	return finding
		? {kind: 'missed', reason: finding.why}
		: judgeOutcome(challenge, mended.withFaults(start.faults));
}

const judgements = new WeakMap<Timeline['project'], Judgement>();

/** Judges the files of a run by the sweep. The faults and settings tried on screen do not count. */
export const judgeRepair = (challenge: Challenge, start: Setup, attempt: Timeline): Judgement =>
	cached(judgements, attempt.project, () => judge(challenge, start, attempt));
