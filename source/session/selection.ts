import {count} from '../explain/words.js';
import type {Timeline} from '../timeline/timeline.js';
import {InputError} from '../base/input-error.js';
import {didYouMean} from '../base/suggest.js';
import type {Host} from '../project/project.js';
import {openPrompt} from './overlay.js';
import {momentOf, withError, withMessage, type Session, type Update} from './session.js';

export const everyHost = (timeline: Timeline): Host[] => [...timeline.fleet, ...timeline.others];

export function select(session: Session, host: Host | undefined): Session {
	if (!host) {
		return session;
	}

	return {
		...session,
		selected: host,
		followsBatch: false,
		attention: 'host',
	};
}

/** A pattern that matches just these hosts. */
export const patternOf = (hosts: readonly Host[]): string => hosts.map(({name}) => name).join(',');

/** The marked hosts, or else the selected one. */
export function targetsOf({marked, selected}: Session): Host[] {
	return marked.size > 0 || !selected ? [...marked] : [selected];
}

export function toggleMark(session: Session): Session {
	const marked = new Set(session.marked);
	if (session.selected && !marked.delete(session.selected)) {
		marked.add(session.selected);
	}

	const advice = marked.size > 0 ? '. Faults now go to the marked hosts, until you press V' : '';
	return withMessage({...session, marked}, `${count(marked.size, 'host')} marked${advice}.`);
}

export const unmarkAll: Update = session => ({...session, marked: new Set()});

/** The first of `hosts` after the selected one that passes the test, going round. */
function nextWhere(
	{selected}: Session,
	hosts: readonly Host[],
	test: (host: Host) => boolean,
): Host | undefined {
	const current = selected ? hosts.indexOf(selected) : -1;
	return (
		hosts.find((host, index) => index > current && test(host)) ?? hosts.find(host => test(host))
	);
}

export const selectTrouble =
	(direction: 1 | -1): Update =>
	session => {
		const moment = momentOf(session);
		const hosts = everyHost(session.timeline);
		const isInTrouble = (host: Host) =>
			moment.isDown(host) || ['unreachable', 'failed', 'stranded'].includes(moment.stateOf(host));
		const host = nextWhere(session, direction === 1 ? hosts : hosts.toReversed(), isInTrouble);
		return host
			? select(session, host)
			: withError(session, 'No host is failed, stranded or unreachable at this point.');
	};

function findHost(session: Session, text: string): Session {
	const hosts = everyHost(session.timeline);
	const wanted = text.toLowerCase();
	const host =
		hosts.find(({name}) => name === text) ??
		nextWhere(session, hosts, ({name}) => name.toLowerCase().includes(wanted)) ??
		session.timeline.source.inventory
			.match(text)
			.slice(0, 1)
			.find(match => hosts.includes(match));
	if (!host) {
		throw new InputError(`No host in this run is called "${text}".`, {
			hint: didYouMean(
				text,
				hosts.map(({name}) => name),
			),
		});
	}

	return select(session, host);
}

export const askForHost = (session: Session): Session =>
	openPrompt(session, {
		title: 'Find a host',
		help: 'A name, part of a name, or a pattern.',
		submit: (current, text) => (text === '' ? current : findHost(current, text)),
	});
