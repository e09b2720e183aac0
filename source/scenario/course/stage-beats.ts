import {printable} from '../../base/printable.js';
import type {Setup} from '../../setup/setup.js';
import {openTimeline, type Timeline} from '../../timeline/timeline.js';
import {cached} from '../../base/cached.js';
import {InputError, type Notice} from '../../base/input-error.js';
import {formatPosition} from '../../base/position.js';
import {checkHost, hostsNamed} from '../../project/check-references.js';
import {placingErrorsAt} from '../document.js';
import {unmet} from '../expectations.js';
import {readMeasure, readingInWords} from '../read-measures.js';
import type {Beat, Placed, Scenario, ScenarioBeat} from '../scenario.js';
import {measureOf, type MeasureValue} from '../measures.js';
import {positionOf} from './find-position.js';
import {findPassage, type Passage} from './passages.js';

/** A scene, found in a run. */
export type Staged = {
	readonly timeline: Timeline;
	/** Infinity is the end, with the recap. */
	readonly position: number;
	readonly view?: ScenarioBeat['show'];
	readonly hosts?: ReadonlySet<string>;
	readonly source?: Passage;
};

/** A beat as it plays. */
export type StagedBeat = Staged & {
	readonly beat: Beat;
	readonly comparedWith?: Timeline;
	/** What the engine says: the answer to the question, or why an attempt was refused. */
	readonly result?: string;
	/** The value of the measure that answers the question. */
	readonly reading?: MeasureValue;
	/** Whether it goes back to an earlier batch of the run that is on screen, which must be said. */
	readonly isRewound: boolean;
	/** What the beat claims that is not so. */
	readonly untrue: readonly Notice[];
};

const resolve = <Value, Result>(
	placed: Placed<Value> | undefined,
	work: (value: Value) => Result,
) => placed && placingErrorsAt(placed.at, () => work(placed.value));

export function stage(
	scenario: Scenario,
	scene: ScenarioBeat,
	timeline: Timeline,
	position = 0,
): Staged {
	const reached = resolve(scene.to, point => {
		const found = positionOf(timeline, point, position);
		if (found === undefined && !scenario.isAltered) {
			throw new InputError(`This run never gets to "${point}".`, {
				hint: 'Step through it to see how far it gets, or write "to: end".',
			});
		}

		return found ?? Infinity;
	});
	const hosts = resolve(scene.highlight, pattern => {
		const named = pattern.split(',').filter(part => !/^[!&]/.test(part));
		for (const part of scenario.isAltered ? [] : named) {
			checkHost(part, timeline.project);
		}

		return new Set(hostsNamed(pattern, timeline.source.inventory).map(({name}) => name));
	});
	return {
		timeline,
		position: reached ?? position,
		view: scene.show,
		hosts,
		source: resolve(scene.lines, lines => findPassage(timeline.project, lines)),
	};
}

/** From the end of a run, or to its start, going back is no surprise. From its middle it is. */
function goesBackABatch(from: Staged, to: Staged): boolean {
	const [before, after] = [from.timeline.at(from.position), to.timeline.at(to.position)];
	return !before.isEnd && after.position > 0 && after.batch!.index < before.batch!.index;
}

/** A highlight stays while the run stands still, but under a question it would pass for a hint. */
function keptHighlight(from: Staged | undefined, to: Staged, {kind}: Beat): Staged['hosts'] {
	const standsStill = to.timeline === from?.timeline && to.position === from.position;
	return standsStill && kind !== 'question' ? from.hosts : undefined;
}

function refusalOf(setup: Setup): string {
	try {
		openTimeline(setup);
	} catch (error) {
		if (error instanceof InputError) {
			const place = error.at ? `${formatPosition(error.at)}: ` : '';
			return `exit code ${error.exitCode}, before any task. ${place}${error.message}`;
		}

		throw error;
	}

	throw new InputError('Ansible would start this run.', {
		hint: '"attempt" is for one that it refuses. Use "change".',
	});
}

/**
 * Simulates each beat's run, and finds its place and its answer. Throws an InputError for a beat
 * that names nothing.
 */
export function playScript(scenario: Scenario): StagedBeat[] {
	const timelines = new Map<Setup, Timeline>();
	let latest: Timeline | undefined;
	const timelineOf = (setup: Setup) =>
		cached(timelines, setup, () => {
			latest = latest?.withSetup(setup) ?? openTimeline(setup);
			latest.finish();
			return latest;
		});

	let last: Staged | undefined;
	return scenario.beats.map(beat => {
		const timeline = timelineOf(beat.setup);
		const comparedWith = beat.comparedWith && timelineOf(beat.comparedWith);
		const staged = stage(
			scenario,
			beat,
			timeline,
			comparedWith ? Infinity : beat.restarts ? 0 : last?.position,
		);
		const moment = timeline.at(staged.position);
		const reading = resolve(beat.answer, query => readMeasure(moment, query));
		const result =
			resolve(beat.answer, query => `${readingInWords(moment, query, reading!)}.`) ??
			resolve(beat.attempt, refusalOf);
		const isAnsweredByHosts = beat.answer && measureOf(beat.answer.value.measure).kind === 'hosts';
		const names = isAnsweredByHosts ? (reading as readonly string[]) : [];
		// A frame around every host would pick none out.
		const answerHosts = isAnsweredByHosts
			? new Set(names.length < timeline.fleet.length ? names : [])
			: undefined;
		const isRewound = !beat.restarts && last !== undefined && goesBackABatch(last, staged);
		last = {...staged, hosts: staged.hosts ?? keptHighlight(last, staged, beat)};
		return {
			...last,
			hosts: staged.hosts ?? answerHosts ?? last.hosts,
			beat,
			comparedWith,
			reading,
			isRewound,
			result: result && printable(result),
			untrue: unmet(moment, beat.expect),
		};
	});
}
