import {printable} from '../../base/printable.js';
import {leads, type Lead, type Narration} from '../../session/lesson/narration.js';
import {bold, join, restyle, space, span, type Line, type Span} from '../text/line.js';
import type {Tone} from '../theme.js';

const tones: Readonly<Record<Lead, Tone>> = {
	question: 'accent',
	discussion: 'accent',
	guess: 'accent',
	answer: 'accent',
	right: 'accent',
	wrong: 'caution',
	attempt: 'caution',
	takeaway: 'accent',
	notes: 'muted',
	goal: 'accent',
	won: 'accent',
	missed: 'caution',
	foul: 'caution',
	untrue: 'caution',
};

/** Code up to this length stays on one line. */
const longestUnbroken = 24;

const codeSpan = (text: string): Span => ({
	text,
	tone: 'accent',
	isOneWord: text.length <= longestUnbroken,
});

/** An author's text, with its `code` standing out. */
export const proseLine = (text: string, isBold = false): Line =>
	printable(text)
		.split(/`([^`]+)`/)
		.map((part, index) => (index % 2 === 1 ? codeSpan(part) : {text: part, isBold}));

/** A paragraph of a lesson. A question and its answer are what the room should read first. */
export function narrationLine({asked, lead, text}: Narration): Line {
	const isBold = lead === 'answer' || lead === 'guess';
	const body =
		lead === 'notes' ? restyle(proseLine(text), {tone: 'muted'}) : proseLine(text, isBold);
	return join(
		[
			...(asked ? [proseLine(asked, true)] : []),
			...(lead ? [[bold(leads[lead], tones[lead])]] : []),
			...(text ? [body] : []),
		],
		space(1),
	);
}
