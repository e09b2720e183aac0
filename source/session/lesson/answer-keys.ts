import {listHosts} from '../../explain/words.js';
import type {Host} from '../../project/project.js';
import {formOf, markGuess, type Guess} from '../../scenario/course/questions.js';
import type {Binding, KeyAction} from '../binding.js';
import {everyHost, select} from '../selection.js';
import {openView, type Guide, type Session} from '../session.js';
import type {Lesson} from './lesson.js';
import {showStop} from './walkthrough.js';

const longestNumber = 9;
const digits = [...'0123456789'];

const hasNoPage = ({overlay}: Session) => overlay === undefined;
const pickedIn = ({timeline, marked}: Session) =>
	everyHost(timeline).filter(host => marked.has(host));

function submit(session: Session, guess: Guess): Session {
	const lesson = session.lesson!;
	const index = lesson.index + 1;
	const marking = markGuess(guess, lesson.stops[index]!);
	const markings = new Map(lesson.markings).set(index, marking);
	const firstTries = new Map([[index, marking.isRight], ...(lesson.firstTries ?? [])]);
	return showStop({...lesson, markings, firstTries}, index, session);
}

/** Shows the answer in the making under the question, with the keys that go on with it. */
function withDraft(session: Session, draft: string): Session {
	const lesson = {...session.lesson!, draft};
	const {guide} = showStop(lesson, lesson.index);
	const isPicking = formOf(lesson.stops[lesson.index + 1]).kind === 'hosts';
	const text = isPicking ? listHosts(pickedIn(session), 8) || 'no host' : `${draft}_`;
	return {
		...session,
		lesson,
		guide: {
			...guide!,
			// The question's own highlight would pass for a pick.
			hosts: isPicking ? undefined : guide!.hosts,
			paragraphs: [...guide!.paragraphs, {lead: 'guess', text}],
			bindings: [
				...(isPicking ? pickingBindings : typingBindings),
				cancelBinding,
				...guide!.bindings,
			],
		},
	};
}

const startPicking = (session: Session) => withDraft(openView(session, 'hosts'), '');

function togglePick(session: Session, host = session.selected): Session {
	const marked = new Set(session.marked);
	if (host && !marked.delete(host)) {
		marked.add(host);
	}

	return startPicking({...select(session, host), marked});
}

function toggleAll(session: Session): Session {
	const {fleet} = session.timeline;
	const isAllPicked = fleet.every(host => session.marked.has(host));
	return startPicking({...session, marked: new Set(isAllPicked ? [] : fleet)});
}

const typeDigit = (digit: string) => (session: Session) =>
	withDraft(session, ((session.lesson!.draft ?? '') + digit).slice(0, longestNumber));
const digitActions = Object.fromEntries(digits.map(digit => [digit, typeDigit(digit)]));

const cancelBinding: Binding = {
	label: 'Esc',
	help: 'give no answer',
	actions: {Esc: session => showStop(session.lesson!, session.lesson!.index, session)},
	hint: {keys: 'Esc', text: 'cancel', rank: 0},
	when: hasNoPage,
};

const checkBinding = (check: KeyAction): Binding => ({
	label: 'Enter',
	help: 'check your answer',
	actions: {Enter: check},
	hint: {keys: 'Enter', text: 'check', rank: 0},
});

const pickingBindings: readonly Binding[] = [
	{
		label: 'Space',
		help: 'pick the selected host, or take it back',
		actions: {Space: session => togglePick(session), v: session => togglePick(session)},
		hint: {keys: 'Space', text: 'pick', rank: 0},
	},
	{
		label: 'a',
		help: 'pick every host, or none',
		actions: {a: toggleAll},
		hint: {keys: 'a', text: 'all', rank: 0},
	},
	checkBinding(session => submit(session, {kind: 'hosts', hosts: pickedIn(session)})),
];

const typingBindings: readonly Binding[] = [
	{
		label: '0-9',
		help: 'type a number',
		actions: {
			...digitActions,
			Backspace: session => withDraft(session, session.lesson!.draft!.slice(0, -1)),
		},
	},
	checkBinding(session => {
		const {draft} = session.lesson!;
		return draft ? submit(session, {kind: 'number', number: Number(draft)}) : session;
	}),
];

const answerBinding = (keys: string, help: string, actions: Binding['actions']): Binding => ({
	label: keys,
	help,
	actions,
	hint: {keys, text: 'answer', rank: 0},
	when: hasNoPage,
});

/** What lets the learner start an answer to the question at a beat, if there is one. */
export function answerKeysAt({stops}: Lesson, index: number): Pick<Guide, 'bindings' | 'onPick'> {
	const form = formOf(stops[index]!.beat.kind === 'question' ? stops[index + 1] : undefined);
	switch (form.kind) {
		case 'hosts': {
			return {
				bindings: [answerBinding('Enter', 'answer, by picking hosts', {Enter: startPicking})],
				onPick: (session: Session, host: Host) => togglePick(session, host),
			};
		}

		case 'number': {
			const actions = {...digitActions, Enter: (session: Session) => withDraft(session, '')};
			return {bindings: [answerBinding('0-9', 'answer, with a number', actions)]};
		}

		case 'choice': {
			const actions = form.choices.map((choice, place): [string, KeyAction] => [
				String(place + 1),
				session => submit(session, {kind: 'choice', choice}),
			]);
			return {
				bindings: [
					answerBinding(`1-${actions.length}`, 'choose an answer', Object.fromEntries(actions)),
				],
			};
		}

		case 'open': {
			return {bindings: []};
		}
	}
}
