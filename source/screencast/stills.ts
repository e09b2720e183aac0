import path from 'node:path';
import {whatRecapHides} from '../check/recap.js';
import {describeOutcome} from '../explain/run-outcome.js';
import {describeMoment} from '../explain/step.js';
import {formatClock} from '../explain/words.js';
import {momentOf, type Session} from '../session/session.js';
import {usageError} from '../setup/fault-flags.js';
import {heading, markdownOf, narrationAsMarkdown, prose} from '../ui/lesson/markdown.js';
import {cached} from '../base/cached.js';
import {outputFileOf, type OutputFile} from './files.js';
import type {Format} from './formats.js';
import type {RecordOptions} from './record.js';
import type {Shot, Storyboard} from './storyboard.js';

const mostStills = 200;

/** A beat, a batch, or what lies before, between or after them. Its last shot is its still. */
type Chapter = {
	readonly name: string;
	readonly title: string;
	readonly start: number;
	readonly shots: Shot[];
};

function nameOf({place: {beat, batch}, session}: Shot): Pick<Chapter, 'name' | 'title'> {
	const numbered = (unit: string, number: number) => ({
		name: `${unit.toLowerCase()}-${String(number).padStart(2, '0')}`,
		title: `${unit} ${number}`,
	});
	const {lesson, showsRecap, position} = session;
	// A recording of keys has no numbers of its own, but may be of a lesson.
	const beatNumber = beat ?? (lesson && session.guide && lesson.index + 1);
	if (beatNumber) {
		return numbered('Beat', beatNumber);
	}

	if (batch) {
		return numbered('Batch', batch);
	}

	if (showsRecap || position === 0) {
		return showsRecap ? {name: 'end', title: 'The end'} : {name: 'start', title: 'The start'};
	}

	return numbered('Play', momentOf(session).batch!.play.index + 1);
}

function chaptersOf(script: Storyboard, speed: number): Chapter[] {
	const chapters = new Map<string, Chapter>();
	let clock = 0;
	for (const shot of script.shots()) {
		const {name, title} = nameOf(shot);
		const start = clock;
		cached(chapters, name, () => ({name, title, start, shots: []})).shots.push(shot);
		clock += shot.milliseconds / speed;
		if (chapters.size > mostStills) {
			throw usageError(
				`--stills would write more than ${mostStills} pictures.`,
				'Choose some with --batches or --beats.',
			);
		}
	}

	return [...chapters.values()];
}

function wordsAt(session: Session): string[] {
	const {guide, showsRecap, timeline} = session;
	if (guide) {
		return guide.paragraphs.map(paragraph => narrationAsMarkdown(paragraph));
	}

	const sentences = showsRecap
		? [describeOutcome(timeline), ...whatRecapHides(timeline).map(({text}) => text)]
		: [describeMoment(momentOf(session))];
	return sentences.map(sentence => prose(sentence));
}

function transcriptOf(title: string, chapters: readonly Chapter[]): string {
	const blocksOf = ({name, title, start, shots}: Chapter) => {
		// The steps that lead up to a beat have no words of their own.
		const spoken = shots[0]!.place.beat ? shots.slice(-1) : shots;
		return [
			heading(2, `${title} (${formatClock(start / 1000)})`),
			`![${title}](${name}.png)`,
			...new Set(spoken.flatMap(({session}) => wordsAt(session))),
		];
	};

	return markdownOf([heading(1, title), ...chapters.flatMap(chapter => blocksOf(chapter))]);
}

/**
 * A format that writes this text whatever is on screen, so that it is kept and verified with the
 * rest.
 */
const textAsFormat = (text: string): Format => ({
	moves: false,
	canBeStill: true,
	isText: true,
	noun: 'a transcript',
	load: async () => ({
		default: (_, write) => ({
			add: () => undefined,
			end() {
				write(text);
			},
		}),
	}),
});

/** The files of `--stills`: a picture of each beat or batch, and a transcript that shows them. */
export function stillsAndTranscript(
	script: Storyboard,
	{speed, title = script.title}: RecordOptions,
	name: string,
	folder: string,
): OutputFile[] {
	const chapters = chaptersOf(script, speed);
	const transcript = path.join(name, 'transcript.md');
	return [
		...chapters.map(chapter => ({
			...outputFileOf(path.join(name, `${chapter.name}.png`), folder),
			shot: chapter.shots.at(-1),
		})),
		{
			name: transcript,
			file: path.resolve(folder, transcript),
			format: textAsFormat(transcriptOf(title, chapters)),
			shot: chapters[0]!.shots[0],
		},
	];
}
