// A moment as the part of an address after its #, so that a link reproduces it.
import {InputError} from '../../base/input-error.js';
import type {Fault} from '../../engine/index.js';
import {noticeInBrief} from '../../explain/notice.js';
import type {Scenario} from '../../scenario/scenario.js';
import {changeSetup} from '../../session/change-setup.js';
import {isInChallenge, startChallenge} from '../../session/lesson/challenge.js';
import {followLesson, isOnScript} from '../../session/lesson/keys.js';
import {openScenario} from '../../session/lesson/open.js';
import {openView, viewNames, withError, type Session} from '../../session/session.js';
import {goTo} from '../../session/stepping.js';
import {
	formatAnswer,
	formatAnswerValue,
	parseAnswer,
	parseSetting,
} from '../../setup/answer-flags.js';
import {faultForms, formatFault, parseFault} from '../../setup/fault-flags.js';
import {parseVersion} from '../../setup/option-values.js';
import {setupWithoutSecrets} from '../../explain/masked-setup.js';
import type {Setup} from '../../setup/setup.js';

type Entry = [name: string, value: string];

const withoutDashes = ([flag, value]: Entry): Entry => [flag.slice(2), value];

/** With `step`, the address holds every fault, answer and setting, and not only the reader's own. */
function runEntries({timeline, position, showsRecap, view}: Session): Entry[] {
	const {faults, options} = timeline.setup;
	const {answers} =
		timeline.setup.answers.length > 0 ? setupWithoutSecrets(timeline) : timeline.setup;
	const settings = Object.entries(options.set ?? {}).map(([keyword, value]): Entry => [
		'set',
		`${keyword}=${formatAnswerValue(value)}`,
	]);
	return [
		['step', showsRecap ? 'end' : String(position)],
		...(view === 'hosts' ? [] : [['view', view] as Entry]),
		...faults.map(fault => withoutDashes(formatFault(fault))),
		...answers.map(answer => withoutDashes(formatAnswer(answer))),
		...settings,
		...(options.ansibleVersion ? [['ansible', options.ansibleVersion] as Entry] : []),
	];
}

export function addressOf(session: Session, name: string): string {
	const {lesson} = session;
	const beat = lesson && (isInChallenge(session) ? 'challenge' : String(lesson.index + 1));
	const entries: Entry[] = [
		['lesson', name],
		...(beat ? [['beat', beat] as Entry] : []),
		...(isOnScript(session) ? [] : runEntries(session)),
	];
	return new URLSearchParams(entries).toString().replaceAll('%40', '@');
}

function changesIn(address: URLSearchParams, {options}: Setup): Partial<Setup> {
	const entries = [...address];
	const isFault = (name: string): name is Fault['kind'] => Object.hasOwn(faultForms, name);
	const settings = address.getAll('set').map(text => parseSetting(text));
	return {
		faults: entries.flatMap(([name, value]) => (isFault(name) ? [parseFault(name, value)] : [])),
		answers: entries.flatMap(([name, value]) =>
			name === 'assume' || name === 'result' || name === 'fact' ? [parseAnswer(name, value)] : [],
		),
		options: {
			...options,
			set: settings.length > 0 ? Object.fromEntries(settings) : undefined,
			ansibleVersion: parseVersion(address.get('ansible') ?? undefined),
		},
	};
}

function withRun(opened: Session, address: URLSearchParams): Session {
	const {setup} = opened.timeline;
	// A part that is as it was stays the same object, since a challenge goes by what has changed.
	const changes = Object.entries(changesIn(address, setup)).filter(
		([key, value]) => JSON.stringify(value) !== JSON.stringify(setup[key as keyof Setup]),
	);
	const changed =
		changes.length > 0 ? changeSetup(opened, Object.fromEntries(changes), 'Opened a link') : opened;
	const step = address.get('step');
	const view = [...viewNames, 'sweep' as const].find(name => name === address.get('view'));
	const moved = goTo(changed, step === 'end' ? Infinity : Math.trunc(Number(step)) || 0);
	return followLesson({...openView(moved, view ?? 'hosts'), message: undefined});
}

/** A scenario at the moment that an address names. One that it cannot name opens at the start. */
export function sessionAtAddress(
	scenario: Scenario,
	address: URLSearchParams,
	hasPicker: boolean,
): Session {
	try {
		const beat = address.get('beat') ?? '';
		const first = openScenario(scenario, {
			hasPicker,
			beat: /^[1-9]\d*$/.test(beat) ? Number(beat) : undefined,
		});
		const opened =
			beat === 'challenge' && scenario.challenge ? startChallenge(first.lesson!, first) : first;
		return address.has('step') ? withRun(opened, address) : opened;
	} catch (error) {
		if (error instanceof InputError && address.size > 1) {
			const opened = openScenario(scenario, {hasPicker});
			return withError(opened, `The link does not fit. ${noticeInBrief(error)}`);
		}

		throw error;
	}
}
