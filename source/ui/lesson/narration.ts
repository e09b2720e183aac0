import {printable} from '../../base/printable.js';
import {leads} from '../../session/lesson/narration.js';
import {bold, span, type Line} from '../text/line.js';
import type {Tone} from '../theme.js';

const tones: Readonly<Record<keyof typeof leads, Tone>> = {
	question: 'drained',
	answer: 'in-service',
	attempt: 'failed',
	takeaway: 'stranded',
	goal: 'drained',
	won: 'in-service',
	missed: 'failed',
	foul: 'failed',
	untrue: 'failed',
};

/** A paragraph of a lesson, with its lead word and its `code` standing out. */
export function narrationLine(paragraph: string): Line {
	const kind = (Object.keys(leads) as Array<keyof typeof leads>).find(each =>
		paragraph.startsWith(leads[each]),
	);
	const lead = kind ? leads[kind] : '';
	const parts = printable(paragraph.slice(lead.length)).split(/`([^`]+)`/);
	return [
		...(kind ? [bold(lead, tones[kind])] : []),
		...parts.map((text, index) =>
			index % 2 === 1 ? span(text, 'accent') : {text, isBold: kind === 'answer'},
		),
	];
}
