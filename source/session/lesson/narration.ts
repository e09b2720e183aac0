import type {StagedBeat} from '../../scenario/course/stage-beats.js';

/** The words that open a paragraph of narration, and stand out on screen. */
export const leads = {
	question: 'Predict:',
	answer: 'Answer:',
	attempt: 'Ansible refuses:',
	takeaway: 'Takeaway:',
	goal: 'Goal:',
	won: 'Solved!',
	missed: 'Not yet:',
	foul: 'Against the rules:',
	untrue: 'Out of date:',
} as const;

/** What is said at a stop. Text between backticks is code. */
export function narrationOf(
	{beat: {kind, text}, result, untrue}: StagedBeat,
	isAltered = false,
): string[] {
	const lead = kind === 'question' || kind === 'takeaway' ? `${leads[kind]} ` : '';
	const told = text ? [lead + text] : [];
	return [
		// A learner who added flags knows that the text was written for another run.
		...(isAltered ? [] : untrue.slice(0, 1).map(({message}) => `${leads.untrue} ${message}.`)),
		...(kind === 'answer'
			? [`${leads.answer} ${result}`, ...told]
			: [...told, ...(result ? [`${leads.attempt} ${result}`] : [])]),
	];
}
