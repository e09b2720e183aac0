import {describeBatch, joinWords} from '../../explain/words.js';
import {formOf, lastSentenceOf, type Marking} from '../../scenario/course/questions.js';
import type {StagedBeat} from '../../scenario/course/stage-beats.js';
import type {Choice} from '../../scenario/scenario.js';
import type {Lesson} from './lesson.js';

/** The words that open a paragraph of narration, and stand out on screen. */
export const leads = {
	question: 'Predict:',
	discussion: 'Discuss:',
	guess: 'Your answer:',
	answer: 'Answer:',
	right: 'Right!',
	wrong: 'Not quite:',
	attempt: 'Ansible refuses:',
	takeaway: 'Takeaway:',
	notes: 'Notes:',
	goal: 'Goal:',
	won: 'Solved!',
	missed: 'Not yet:',
	foul: 'Against the rules:',
	untrue: 'Out of date:',
} as const;

export type Lead = keyof typeof leads;

/** A paragraph of a lesson. Text between backticks is code. An answer repeats what was `asked`. */
export type Narration = {readonly asked?: string; readonly lead?: Lead; readonly text: string};

export const narrationText = ({asked, lead, text}: Narration): string =>
	[asked, lead && leads[lead], text].filter(Boolean).join(' ');

/** A whole caption as plain words. */
export const captionText = (paragraphs: readonly Narration[]): string =>
	paragraphs
		.map(each => narrationText(each))
		.join(' ')
		.replaceAll('`', '');

/** Choices that come to more than this stand one under the other. */
const widestRowOfChoices = 72;

function choiceParagraphs(choices: readonly Choice[]): Narration[] {
	const texts = choices.map(({text}, index) => `\`${index + 1})\` ${text}`);
	const row = texts.join('    ');
	return (row.length <= widestRowOfChoices ? [row] : texts).map(text => ({text}));
}

function questionParagraphs({beat}: StagedBeat, answer?: StagedBeat): Narration[] {
	const form = formOf(answer);
	const isOpen = form.kind === 'open' && !answer?.beat.answer;
	return [
		{lead: isOpen ? 'discussion' : 'question', text: beat.text!},
		...(form.kind === 'choice' ? choiceParagraphs(form.choices) : []),
	];
}

function answerParagraphs(
	{beat, result}: StagedBeat,
	question: StagedBeat,
	marking?: Marking,
): Narration[] {
	const asked = lastSentenceOf(question.beat.text!);
	const right = beat.choices?.filter(({isRight}) => isRight).map(({text}) => text);
	const answer = right ? `${joinWords(right, 'or').replace(/\.$/, '')}.` : result;
	const reason = [marking?.reason, beat.text].filter(Boolean).join(' ');
	const verdict: Narration | undefined =
		marking &&
		(marking.isRight
			? {lead: 'right', text: reason}
			: {lead: 'wrong', text: `${marking.mistake}. ${reason}`.trim()});
	return [
		answer === undefined ? {asked, text: ''} : {asked, lead: 'answer', text: answer},
		...(verdict ? [verdict] : reason ? [{text: reason}] : []),
	];
}

function spokenAt({stops, markings}: Lesson, index: number): Narration[] {
	const stop = stops[index]!;
	const {beat, result, timeline, position, isRewound} = stop;
	if (beat.kind === 'answer') {
		return answerParagraphs(stop, stops[index - 1]!, markings?.get(index));
	}

	const batch = isRewound ? timeline.at(position).batch : undefined;
	const told: Narration[] =
		beat.kind === 'question'
			? questionParagraphs(stop, stops[index + 1])
			: [{lead: beat.kind === 'takeaway' ? 'takeaway' : undefined, text: beat.text ?? ''}];
	return [
		...(batch ? [{text: `We go back to ${describeBatch(batch) ?? 'an earlier play'}.`}] : []),
		...told.filter(({text}) => text !== ''),
		...(result ? [{lead: 'attempt', text: result} as const] : []),
	];
}

/** The speaker's notes for a beat. Those of the whole lesson come with the first. */
export function notesAt({scenario, stops}: Lesson, index: number): string {
	return [index === 0 && scenario.notes, stops[index]!.beat.notes].filter(Boolean).join(' ');
}

/** What is said at a beat. */
export function narrationOf(lesson: Lesson, index: number): Narration[] {
	// A learner who added flags knows that the text was written for another run.
	const untrue = lesson.scenario.isAltered ? [] : lesson.stops[index]!.untrue.slice(0, 1);
	const notes = lesson.showsNotes ? notesAt(lesson, index) : '';
	return [
		...untrue.map(({message}): Narration => ({lead: 'untrue', text: `${message}.`})),
		...spokenAt(lesson, index),
		...(notes ? [{lead: 'notes', text: notes} as const] : []),
	];
}
