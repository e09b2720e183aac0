import {printable} from '../../base/printable.js';
import {formatAnswer, parseAnswer, parseValue} from '../../setup/answer-flags.js';
import {assumptionsAt, type AssumptionGroup} from '../../timeline/assumptions.js';
import {describeAssumption} from '../../explain/inputs.js';
import {listHosts} from '../../explain/words.js';
import type {Answer, Json} from '../../engine/index.js';
import {changeSetup} from '../change-setup.js';
import {openPrompt, openMenu, type MenuItem} from '../overlay.js';
import {patternOf, targetsOf} from '../selection.js';
import type {Session} from '../session.js';
import {maskAnswer} from '../../explain/masked-setup.js';

const answerText = ({timeline}: Session, answer: Answer) =>
	printable(formatAnswer(maskAnswer(answer, timeline.project)).join(' '));

function give(session: Session, answer: Answer): Session {
	return changeSetup(
		session,
		{answers: [...session.timeline.setup.answers, answer]},
		`Answered: ${answerText(session, answer)}`,
	);
}

/** The answers to one assumption: for every host, or for those of a pattern. */
function answerItems(
	{at, assumption: {assumed}}: AssumptionGroup,
	detail: string,
	host?: string,
): MenuItem[] {
	const answer = (session: Session, value: Json) =>
		give(session, {
			kind: 'assumption',
			at,
			value,
			...(host !== undefined && {host}),
		});
	if (typeof assumed === 'boolean') {
		return [!assumed, assumed].map(value => ({
			label: String(value),
			detail,
			choose: session => answer(session, value),
		}));
	}

	const askForValue = (session: Session) =>
		openPrompt(session, {
			title: 'Its value',
			help: 'Text, a number, or a list such as [a, b].',
			submit: (current, text) => answer(current, parseValue(text)),
		});
	return [{label: 'Give a value…', detail, choose: askForValue}];
}

function offerAnswers(session: Session, group: AssumptionGroup): Session {
	const targets = targetsOf(session);
	return openMenu(session, {
		title: 'What is it really?',
		help: printable(describeAssumption(group)),
		items: [
			...answerItems(group, 'on every host'),
			...(targets.length > 0
				? answerItems(group, `on ${listHosts(targets, 2)} only`, patternOf(targets))
				: []),
		],
	});
}

function assumptionItem(group: AssumptionGroup): MenuItem {
	const {kind, expression, assumed} = group.assumption;
	const guess = typeof assumed === 'boolean' ? String(assumed) : 'value';
	return {
		label: printable(`${guess.padEnd(5)}  ${kind}: ${expression}`),
		detail: printable(group.at),
		choose: current => offerAnswers(current, group),
	};
}

function takeBackItem(session: Session, answer: Answer): MenuItem {
	const label = answerText(session, answer);
	const answers = session.timeline.setup.answers.filter(other => other !== answer);
	return {
		label,
		detail: 'take back',
		choose: current => changeSetup(current, {answers}, `Took back: ${label}`),
	};
}

const outright = (kind: 'fact' | 'result', help: string): MenuItem => ({
	label: `Give a ${kind}…`,
	choose: session =>
		openPrompt(session, {
			title: `Give a ${kind}`,
			help,
			submit: (current, text) => give(current, parseAnswer(kind, text)),
		}),
});

/** Lists the assumptions of the whole run, and the answers given. */
export function offerAssumptions(session: Session): Session {
	const groups = assumptionsAt(session.timeline.at(Infinity));
	return openMenu(session, {
		title: 'Assumptions',
		help:
			groups.length > 0
				? 'What was taken for things that only a real run could know.'
				: 'This run rests on no assumption.',
		verb: 'answer',
		isSearchable: true,
		cursor: groups.findIndex(group => group.position >= session.position),
		items: [
			...groups.map(group => assumptionItem(group)),
			...session.timeline.setup.answers.map(answer => takeBackItem(session, answer)),
			outright('fact', 'NAME=VALUE or HOST@NAME=VALUE, such as distribution=Debian.'),
			outright('result', 'TASK=JSON or HOST@TASK=JSON, such as Health check={status: 503}.'),
		],
	});
}
