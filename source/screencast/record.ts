import {setImmediate} from 'node:timers/promises';
import type {Display} from '../ui/display.js';
import {drawShot} from './draw-shot.js';
import type {Encoder, Film, WriteChunk} from './film.js';
import type {Format} from './formats.js';
import {schedule, shotAt, showingAt, type Instant, type Pace, type Showing} from './shot-timing.js';
import type {Shot, Storyboard} from './storyboard.js';

/** `at` is the moment that stills show. With it, an SVG is a still too. */
export type RecordOptions = Pace & {
	readonly display: Display;
	readonly scale: number;
	readonly loops: boolean;
	readonly at?: Instant;
	/** Shown above the screen. */
	readonly title?: string;
};

/** With `shot`, it is a still of that one. */
export type Output = {readonly format: Format; readonly write: WriteChunk; readonly shot?: Shot};

export type ProgressWatcher = {readonly signal?: AbortSignal; onProgress(share: number): void};

/** What was recorded. `lacking` holds the characters on screen that the font does not have. */
export type Recorded = {readonly film: Film; readonly lacking: readonly string[]};

/** How many milliseconds may pass before the event loop gets a turn, for keys and signals. */
const longestBusySpell = 20;

async function play(
	showings: Iterable<Showing>,
	film: Film,
	outputs: readonly Output[],
	{display, title, signal, onProgress}: ProgressWatcher & RecordOptions,
): Promise<Recorded> {
	const encoders: Encoder[] = await Promise.all(
		outputs.map(async ({format, write}) => {
			const {default: encode} = await format.load();
			return encode(film, write);
		}),
	);
	const font = outputs.some(({format}) => format.withoutGlyph)
		? await import('./picture/font.js')
		: undefined;
	const characters = new Set<string>();
	let lastPause = performance.now();
	for (const {shot, ...timing} of showings) {
		const lines = drawShot(shot, display, title);
		for (const character of font ? (lines.join('').match(/\P{ASCII}/gu) ?? []) : []) {
			characters.add(character);
		}

		for (const encoder of encoders) {
			encoder.add({lines, ...timing});
		}

		if (performance.now() - lastPause > longestBusySpell) {
			onProgress(timing.end / film.milliseconds);
			// eslint-disable-next-line no-await-in-loop -- It gives the event loop a turn.
			await setImmediate();
			signal?.throwIfAborted();
			lastPause = performance.now();
		}
	}

	for (const encoder of encoders) {
		encoder.end();
	}

	return {film, lacking: [...characters].flatMap(character => font!.lackingIn(character))};
}

/** Plays a script on a virtual clock into each output. Gives a result for each. */
export async function recordScreencast(
	script: Storyboard,
	options: RecordOptions,
	outputs: readonly Output[],
	watcher: ProgressWatcher,
): Promise<Recorded[]> {
	const {display, scale, loops, at} = options;
	const isStill = ({format}: Output) => format.canBeStill && (at !== undefined || !format.moves);
	const filmOf = (milliseconds: number, isStill: boolean): Film => ({
		title: options.title ?? script.title,
		columns: display.columns,
		rows: display.rows,
		theme: display.theme.name,
		scale,
		milliseconds,
		loops,
		isStill,
	});
	const takeStill = async (stills: Output[], shot = shotAt(script, options, at ?? {kind: 'end'})) =>
		play([{shot, start: 0, end: 1, markers: []}], filmOf(1, true), stills, {
			...watcher,
			...options,
			onProgress: () => undefined,
		});
	const takeFilm = async (moving: Output[]) =>
		play(
			schedule(script, options),
			filmOf(showingAt(script, options, Infinity).end, false),
			moving,
			{...watcher, ...options},
		);

	const stills = outputs.filter(output => !output.shot && isStill(output));
	const moving = outputs.filter(output => !output.shot && !isStill(output));
	const still = stills.length > 0 ? await takeStill(stills) : undefined;
	const film = moving.length > 0 ? await takeFilm(moving) : undefined;
	const results: Recorded[] = [];
	for (const output of outputs) {
		// eslint-disable-next-line no-await-in-loop -- One picture at a time keeps memory level.
		const own = output.shot && (await takeStill([output], output.shot));
		results.push(own ?? (isStill(output) ? still! : film!));
	}

	return results;
}
