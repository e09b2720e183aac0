import {count, listHosts} from '../../explain/words.js';
import {InputError} from '../../base/input-error.js';
import {printable} from '../../base/printable.js';
import {didYouMean} from '../../base/suggest.js';
import type {Host} from '../../project/project.js';
import type {Targets} from '../inject.js';
import {openPrompt, openMenu, type MenuItem} from '../overlay.js';
import {momentOf, type Session} from '../session.js';

type Next = (session: Session, targets: Targets) => Session;

/** The same hosts for the same seed, on any machine. */
function randomShare(hosts: readonly Host[], text: string): Host[] {
	const [, amount, percent, seed = '1'] =
		/^(\d+(?:\.\d+)?) ?(%?)(?: +seed +(\d{1,9}))?$/.exec(text) ?? [];
	const size = percent ? Math.ceil((hosts.length * Number(amount)) / 100) : Number(amount);
	if (!Number.isInteger(size) || size < 1 || size > hosts.length) {
		throw new InputError(
			`Give a share up to 100%, or a number of hosts from 1 to ${hosts.length}.`,
		);
	}

	// Park and Miller's generator. Small seeds start alike, so the first draws are thrown away.
	let state = Number(seed) + 1;
	const draw = () => {
		state = (state * 48_271) % 2_147_483_647;
		return state;
	};

	draw();
	draw();
	const byLot = hosts.map(host => ({host, lot: draw()})).sort((a, b) => a.lot - b.lot);
	return byLot
		.slice(0, size)
		.map(({host}) => host)
		.sort((a, b) => a.id - b.id);
}

function matching({timeline}: Session, pattern: string): Targets {
	const {inventory} = timeline.source;
	const hosts = pattern === '' ? [] : inventory.match(pattern);
	if (hosts.length === 0) {
		const names = [...inventory.groups().keys(), ...inventory.hosts.map(({name}) => name)];
		throw new InputError(`No host matches "${pattern}".`, {hint: didYouMean(pattern, names)});
	}

	return {hosts, pattern};
}

function offerBatches(session: Session, next: Next): Session {
	const batches = momentOf(session).rollout?.batches ?? [];
	return openMenu(session, {
		title: 'Which batch?',
		isSearchable: true,
		cursor: batches.findIndex(hosts => hosts.includes(session.selected!)),
		items: batches.map((hosts, index) => ({
			label: `batch ${index + 1}`,
			detail: listHosts(hosts),
			choose: current => next(current, {hosts}),
		})),
	});
}

const askForPattern = (session: Session, next: Next) =>
	openPrompt(session, {
		title: 'Which hosts?',
		help: 'A group, a host or a pattern, as --limit takes it.',
		submit: (current, text) => next(current, matching(current, text)),
	});

const askForShare = (session: Session, next: Next) =>
	openPrompt(session, {
		title: 'How many hosts?',
		help: 'A share or a number: "10%", "3" or "10% seed 7".',
		submit: (current, text) => next(current, {hosts: randomShare(current.timeline.fleet, text)}),
	});

/** A pattern reaches the rest. */
const mostOthers = 4;

/** Asks which hosts something is for. `withOthers` offers the delegates too. */
export function offerTargets(
	session: Session,
	title: string,
	withOthers: boolean,
	next: Next,
): Session {
	const {selected, marked, timeline} = session;
	const others = withOthers
		? timeline.others.filter(host => host !== selected).slice(0, mostOthers)
		: [];
	const these = (label: string, detail: string, hosts: Host[]): MenuItem => ({
		label,
		detail,
		choose: current => next(current, {hosts}),
	});
	return openMenu(session, {
		title,
		items: [
			...(marked.size > 0
				? [these(count(marked.size, 'marked host'), listHosts([...marked]), [...marked])]
				: []),
			...(selected ? [these(printable(selected.name), 'the selected host', [selected])] : []),
			...others.map(host =>
				these(
					printable(host.name),
					timeline.events.delegates.has(host) ? 'a delegate' : 'outside the rollout',
					[host],
				),
			),
			{
				label: 'A batch…',
				detail: 'this one or a later one',
				choose: current => offerBatches(current, next),
			},
			{
				label: 'A pattern…',
				detail: 'such as web:&east',
				choose: current => askForPattern(current, next),
			},
			{
				label: 'A random share…',
				detail: 'the same for the same seed',
				choose: current => askForShare(current, next),
			},
		],
	});
}
