import {usageError} from '../setup/fault-flags.js';
import {lastShotOf} from './cut-to-range.js';
import type {Storyboard, Shot, Unit} from './storyboard.js';

/** `hold` is in milliseconds, whatever the speed. */
export type Pace = {readonly speed: number; readonly hold?: number};

/** A shot on the virtual clock, with the markers of any that were too brief to show before it. */
export type Showing = {
	readonly shot: Shot;
	readonly start: number;
	readonly end: number;
	readonly markers: readonly string[];
};

export type Instant =
	| {readonly kind: 'time'; readonly milliseconds: number}
	| {readonly kind: 'end'}
	| {readonly kind: Unit; readonly number: number};

/**
 * A GIF counts in hundredths of a second, and browsers slow down frames that are shorter than two.
 */
const onClock = (milliseconds: number) => Math.round(milliseconds / 10) * 10;
const shortestFrame = 40;

const shortestDefaultHold = 3000;

/** How long a frame must last, at normal speed, for the script to keep to its number of frames. */
function frameTimeOf(script: Storyboard): number {
	if (script.mostFrames === undefined) {
		return 0;
	}

	let [shots, milliseconds] = [0, 0];
	for (const shot of script.shots()) {
		shots++;
		milliseconds += shot.milliseconds;
	}

	return shots > script.mostFrames ? milliseconds / script.mostFrames : 0;
}

export function* schedule(script: Storyboard, {speed, hold}: Pace): Generator<Showing> {
	const shortest = Math.max(shortestFrame, frameTimeOf(script) / speed);
	let [start, clock] = [0, 0];
	let markers: string[] = [];
	let waiting: Shot | undefined;
	for (const shot of script.shots()) {
		clock += (waiting?.milliseconds ?? 0) / speed;
		const end = onClock(clock);
		if (waiting && end - start >= shortest) {
			yield {
				shot: waiting,
				start,
				end,
				markers,
			};
			[start, markers] = [end, []];
		}

		waiting = shot;
		markers.push(...(shot.marker ? [shot.marker] : []));
	}

	const finalHold = hold ?? Math.max(shortestDefaultHold, waiting!.milliseconds / speed);
	yield {
		shot: waiting!,
		start,
		end: start + Math.max(shortestFrame, onClock(finalHold)),
		markers,
	};
}

/** The showing that is on at a time, or else the last. */
export function showingAt(script: Storyboard, pace: Pace, milliseconds: number): Showing {
	let found: Showing | undefined;
	for (found of schedule(script, pace)) {
		if (found.end > milliseconds) {
			break;
		}
	}

	return found!;
}

export function shotAt(script: Storyboard, pace: Pace, instant: Instant): Shot {
	if (instant.kind !== 'time' && instant.kind !== 'end') {
		return lastShotOf(script, instant.kind, instant.number);
	}

	const {shot, end} = showingAt(
		script,
		pace,
		instant.kind === 'end' ? Infinity : instant.milliseconds,
	);
	if (instant.kind === 'time' && instant.milliseconds > end) {
		throw usageError(
			`There is no moment ${instant.milliseconds / 1000}s: the screencast lasts ${end / 1000}s.`,
		);
	}

	return shot;
}
