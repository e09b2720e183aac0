import type {Setup} from '../../setup/setup.js';
import {InputError} from '../../base/input-error.js';
import {applyChanges, asList, readFaults} from '../setup-changes.js';
import type {Document, Path} from '../document.js';
import type {Expectation, Wanted} from '../expectations.js';
import {measureOf, type MeasureName, type Query} from '../measures.js';
import type {Beat, Choice, ScenarioBeat} from '../scenario.js';
import type {BeatData, ExpectData} from '../schema.js';

export function readExpectations(
	document: Document,
	route: Path,
	data: ExpectData = {},
): Expectation[] {
	const expectation = (query: Query, wanted: unknown, inner: Path) => ({
		query,
		wanted: (Array.isArray(wanted) ? wanted.map(String) : wanted) as Wanted,
		at: document.placeOfKey([...route, ...inner]),
	});
	return (Object.entries(data) as Array<[MeasureName, unknown]>).flatMap(([measure, wanted]) =>
		measureOf(measure).subject
			? Object.entries(wanted as Record<string, unknown>).map(([subject, each]) =>
					expectation({measure, subject}, each, [measure, subject]),
				)
			: [expectation({measure}, wanted, [measure])],
	);
}

export function readScene(
	document: Document,
	route: Path,
	{to, show, highlight, lines}: BeatData = {},
): ScenarioBeat {
	return {
		to: document.placed([...route, 'to'], to),
		show,
		highlight: document.placed([...route, 'highlight'], highlight && asList(highlight).join(',')),
		lines: document.placed([...route, 'lines'], lines === undefined ? undefined : asList(lines)),
	};
}

/** YAML keeps the line breaks of a block of text, which the screen makes for itself. */
export const asOneParagraph = (text: string): string => text.trim().replaceAll(/\s+/g, ' ');

function queryOf(answer: NonNullable<BeatData['answer']>): Query {
	const [measure, subject] = typeof answer === 'string' ? [answer] : Object.entries(answer)[0]!;
	return {measure: measure as MeasureName, subject};
}

const readChoices = ({choices = []}: BeatData): Choice[] =>
	choices.map(choice =>
		typeof choice === 'object'
			? {
					text: asOneParagraph(String(choice.say)),
					isRight: choice.right ?? false,
					because: choice.because && asOneParagraph(choice.because),
				}
			: {text: asOneParagraph(String(choice)), isRight: false},
	);

function checkBeat(document: Document, route: Path, data: BeatData): void {
	const spoken = (['say', 'ask', 'takeaway'] as const).filter(key => data[key] !== undefined);
	const refuse = (key: string, message: string, hint: string) =>
		new InputError(message, {at: document.placeOfKey([...route, key]), hint});
	if (spoken.length > 1) {
		throw refuse(
			spoken[1]!,
			`A beat has "${spoken[0]}" or "${spoken[1]}", not both.`,
			'Put "- " before this key to start a new beat.',
		);
	}

	if (data.choices && !readChoices(data).some(({isRight}) => isRight)) {
		throw refuse(
			'choices',
			'None of the choices is right.',
			'Write the right one as "{say: TEXT, right: true}".',
		);
	}

	const stray = (['answer', 'choices', 'reveal'] as const).find(
		key => data[key] !== undefined && !data.ask,
	);
	if (stray) {
		throw refuse(stray, `"${stray}" goes with a question.`, 'Add "ask" to this beat.');
	}
}

function setupAfter(
	document: Document,
	route: Path,
	start: Setup,
	{change, inject}: BeatData,
): Setup {
	const setup = change ? applyChanges(start, change, document, [...route, 'change']) : start;
	return inject
		? {...setup, faults: [...setup.faults, ...readFaults(inject, document, [...route, 'inject'])]}
		: setup;
}

/** Gives each beat its run, and makes two beats of a question and its answer. */
export function readBeats(document: Document, own: Setup, written: readonly BeatData[]): Beat[] {
	let setup = own;
	let earlier: Setup | undefined;
	const readBeat = (route: Path, data: BeatData, kind: Beat['kind']): Beat => {
		const before = setup;
		setup = setupAfter(document, route, data.reset ? own : setup, data);
		earlier = setup === before ? earlier : before;
		const comparedWith = data.compare === 'scenario' ? own : earlier;
		if (data.compare && !comparedWith) {
			throw new InputError('There is no earlier run to compare with.', {
				at: document.placeOfKey([...route, 'compare']),
				hint: 'Use "change" or "inject" first.',
			});
		}

		const text = data.say ?? data.ask ?? data.takeaway;
		return {
			...readScene(document, route, data),
			kind,
			text: text && asOneParagraph(text),
			notes: data.notes && asOneParagraph(data.notes),
			setup,
			restarts: data.reset === true || data.change !== undefined,
			comparedWith: data.compare ? comparedWith : undefined,
			attempt: document.placed(
				[...route, 'attempt'],
				data.attempt && applyChanges(setup, data.attempt, document, [...route, 'attempt']),
			),
			expect: readExpectations(document, [...route, 'expect'], data.expect),
		};
	};

	return written.flatMap((data, index): Beat[] => {
		const route = ['beats', index];
		checkBeat(document, route, data);
		if (!data.ask) {
			return [readBeat(route, data, data.takeaway ? 'takeaway' : 'say')];
		}

		const choices = data.choices && readChoices(data);
		const question = {...readBeat(route, data, 'question'), choices};
		if (!data.answer && !choices && !data.reveal) {
			return [question];
		}

		// A measure is read at the end of the run. Any other question is answered where it was asked.
		const reveal = typeof data.reveal === 'string' ? {say: data.reveal} : data.reveal;
		const answer = readBeat([...route, 'reveal'], {to: data.answer && 'end', ...reveal}, 'answer');
		const query = document.placed([...route, 'answer'], data.answer && queryOf(data.answer));
		return [question, {...answer, choices, answer: query}];
	});
}
