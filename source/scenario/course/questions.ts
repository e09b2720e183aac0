import {explainHost} from '../../explain/host.js';
import {formatNumber, listHosts} from '../../explain/words.js';
import type {Host} from '../../project/project.js';
import {measureOf} from '../measures.js';
import type {Choice} from '../scenario.js';
import type {StagedBeat} from './stage-beats.js';

/** How a question is answered. One that is open, or asks for a list, is only talked about. */
export type QuestionForm =
	| {readonly kind: 'hosts' | 'number' | 'open'}
	| {readonly kind: 'choice'; readonly choices: readonly Choice[]};

export type Guess =
	| {readonly kind: 'hosts'; readonly hosts: readonly Host[]}
	| {readonly kind: 'number'; readonly number: number}
	| {readonly kind: 'choice'; readonly choice: Choice};

/** `mistake` is a clause that says what was wrong. `reason` is in whole sentences. */
export type Marking = {
	readonly isRight: boolean;
	readonly mistake?: string;
	readonly reason?: string;
	/** By host name, for a question about hosts. */
	readonly picks?: ReadonlyMap<string, 'right' | 'wrong' | 'missed'>;
};

/** The form of a question, given the beat that follows it. */
export function formOf(answer?: StagedBeat): QuestionForm {
	if (answer?.beat.kind !== 'answer') {
		return {kind: 'open'};
	}

	const {choices, answer: query} = answer.beat;
	if (choices) {
		return {kind: 'choice', choices};
	}

	const kind = query && measureOf(query.value.measure).kind;
	if (kind === 'truth') {
		const isYes = answer.reading === true;
		return {
			kind: 'choice',
			choices: [
				{text: 'yes', isRight: isYes},
				{text: 'no', isRight: !isYes},
			],
		};
	}

	return {kind: kind === 'hosts' || kind === 'number' ? kind : 'open'};
}

function markHosts(
	picked: readonly Host[],
	{reading, timeline, position, beat}: StagedBeat,
): Marking {
	const wanted = new Set(reading as readonly string[]);
	const pickedNames = new Set(picked.map(({name}) => name));
	const missed = [...wanted].filter(name => !pickedNames.has(name)).map(name => ({name}));
	const extra = picked.filter(({name}) => !wanted.has(name));
	const [first] = [...missed, ...extra];
	const picks = new Map<string, 'right' | 'wrong' | 'missed'>([
		...picked.map(({name}) => [name, wanted.has(name) ? 'right' : 'wrong'] as const),
		...missed.map(({name}) => [name, 'missed'] as const),
	]);
	if (!first) {
		return {isRight: true, picks};
	}

	const mistakes = [
		missed.length > 0 && `missed ${listHosts(missed)}`,
		extra.length > 0 && `should not have picked ${listHosts(extra)}`,
	];
	// Where the author gives no reason, the engine gives one for the first host that was mistaken.
	const host = beat.text ? undefined : timeline.fleet.find(({name}) => name === first.name);
	return {
		isRight: false,
		picks,
		mistake: `you ${mistakes.filter(Boolean).join(', and ')}`,
		reason: host && explainHost(timeline.at(position), host),
	};
}

export function markGuess(guess: Guess, answer: StagedBeat): Marking {
	switch (guess.kind) {
		case 'hosts': {
			return markHosts(guess.hosts, answer);
		}

		case 'number': {
			return {
				isRight: guess.number === answer.reading,
				mistake: `you said ${formatNumber(guess.number)}`,
			};
		}

		case 'choice': {
			const {text, isRight, because} = guess.choice;
			return {isRight, mistake: `you chose "${text}"`, reason: because};
		}
	}
}

/** The question itself, without the sentences that set its scene. */
export const lastSentenceOf = (question: string): string =>
	question.split(/(?<=[.!]["')]?) (?=[A-Z])/).at(-1)!;
