import type {Fault} from '../engine/index.js';
import {asTyped, toArguments} from '../explain/command-line.js';
import {shorten} from '../explain/words.js';
import type {Project} from '../project/project.js';
import {noMarks, type PairMarks, type Setup} from '../setup/setup.js';
import type {LogOrigin} from '../timeline/step-source.js';
import {timelineOf, type Timeline} from '../timeline/timeline.js';
import {replayAlone} from './alone/replay-alone.js';
import type {Log} from './log/log-reader.js';
import {notesOn} from './notes-on-log.js';
import {reconcile, type ReconciledRun} from './reconcile-with-recap.js';
import {divergenceOf} from './retrace/divergence.js';
import {StepReferences} from './retrace/references.js';
import {retrace, type Attempt} from './retrace/retrace.js';
import {RetracedSource} from './retrace/retraced-source.js';

export type ReplayOptions = {
	/** The log is still being written. */
	readonly isLive?: boolean;
	/** The project of the setup, if it is loaded already. */
	readonly project?: Project;
};

/** The signal that stops a simulation where a log without a recap ends. */
function signalFor({timeline, lastStep}: Attempt, {ending}: ReconciledRun): Fault[] {
	const next = timeline.steps.find(
		({index, kind, hosts}) => index > lastStep && kind !== 'meta' && hosts.length > 0,
	);
	if (ending.kind === 'recap' || !next) {
		return [];
	}

	const kind = ending.kind === 'interrupted' ? 'interrupt' : 'kill';
	const host = next.hosts[0]!;
	return [{kind, host: host.name, task: new StepReferences(timeline).toStart(next, host, kind)}];
}

/** What a playbook knows of its drain and return steps, by the names that a log has for them. */
function marksFrom({pairs, steps}: Timeline): PairMarks {
	const named = (direction: string) => {
		const halves = steps.filter(
			({task}) => pairs.of(task)?.affects === 'serving' && pairs.of(task)?.direction === direction,
		);
		return [...new Set(halves.map(({name}) => name))];
	};

	return {drain: named('out'), return: named('back'), notPair: []};
}

/** The arguments of a setup, without those that name its project. */
export const flagsOf = (setup: Setup): string[] =>
	toArguments({
		...setup,
		sources: {
			...setup.sources,
			playbooks: [],
			inventories: [],
			hostCount: undefined,
			extraVars: [],
		},
	});

/** What was guessed to make the simulation fit, as against read from the log. */
function inferenceNotes({inferred, timeline: {setup}}: Attempt, given: Setup): string[] {
	const answers = setup.answers.filter(
		answer => answer.kind === 'fact' && !given.answers.includes(answer),
	);
	const flags = flagsOf({
		sources: setup.sources,
		options: inferred,
		faults: [],
		answers,
		pairs: noMarks,
	});
	return flags.length > 0
		? [`The log fits the playbook with ${shorten(asTyped(flags), 300)}, so that is assumed.`]
		: [];
}

/**
 * Puts a real run on a timeline. If the setup names a playbook, its simulation retraces the log and
 * explains it. A log is never bent to fit: where the two part, the timeline is the log's own.
 */
export function replay(
	log: Log,
	setup: Setup,
	{isLive = false, project}: ReplayOptions = {},
): Timeline {
	const run = reconcile(log.run);
	const origin: LogOrigin = {name: log.name, isLive, isAlone: true, notes: notesOn(log, run)};
	if (setup.sources.playbooks.length === 0) {
		return replayAlone(run, origin, setup);
	}

	const found = retrace(run, setup, project);
	const divergence = divergenceOf(found, run);
	const signal = signalFor(found, run);
	const whole = found.timeline;
	const simulated =
		signal.length > 0 ? whole.withFaults([...whole.setup.faults, ...signal]) : whole;
	const notes = [...origin.notes, ...inferenceNotes(found, setup)];
	if (divergence && !divergence.isMinor) {
		const isUnrelated = found.matches === 0;
		const parted = {...origin, simulated, divergence, isUnrelated};
		return isUnrelated
			? replayAlone(run, parted, {...setup, pairs: noMarks})
			: replayAlone(run, parted, setup, marksFrom(whole));
	}

	const source = new RetracedSource(simulated, run, found.trails, {
		...origin,
		isAlone: false,
		notes,
		simulated,
		divergence,
	});
	// A what-if of a run that is under way goes on past the end of its log.
	const {setup: retraced} = isLive && run.ending.kind !== 'interrupted' ? whole : simulated;
	return timelineOf({...retraced}, whole.project, () => source);
}
