import {describeNeed} from '../../explain/services.js';
import {count, listHosts} from '../../explain/words.js';
import {formatFloor, parseFloor} from '../../setup/floors.js';
import type {Service} from '../../timeline/services/service.js';
import {printable} from '../../base/printable.js';
import {changeSetup} from '../change-setup.js';
import {openMenu, openPrompt, type MenuItem} from '../overlay.js';
import {targetsOf} from '../selection.js';
import type {Session} from '../session.js';

const amounts = 'A number, a share such as 75%, or "majority".';
const wordsIn = (text: string) => text.split(/[\s,]+/).filter(Boolean);

function setFloor(session: Session, group: string | undefined, text: string): Session {
	const floor =
		text === '' ? undefined : parseFloor(group === undefined ? text : `${group}=${text}`);
	const replaced = floor ? floor.group : group;
	const others = (session.timeline.setup.minServing ?? []).filter(each => each.group !== replaced);
	return changeSetup(
		session,
		{minServing: floor ? [...others, floor] : others},
		printable(
			floor
				? `Set min-serving ${formatFloor(floor)}`
				: `Removed the floor of ${group ?? 'the fleet'}`,
		),
	);
}

function askForFloor(session: Session, service?: Service): Session {
	const {fleet, setup} = session.timeline;
	const hasOwnFloor = setup.minServing?.some(({group}) => group === service?.name);
	// A floor that was given with no group belongs to the fleet, whatever its service is called.
	const isFleets = service?.hosts === fleet || (service?.floor !== undefined && !hasOwnFloor);
	return openPrompt(session, {
		title: `How many hosts must ${printable(service?.name ?? 'the fleet')} keep serving?`,
		help: service
			? `It ${describeNeed(service)} now. ${amounts} Left empty, the default holds.`
			: `${amounts} For one group, put its name first: web=3.`,
		submit: (current, text) => setFloor(current, isFleets ? undefined : service?.name, text),
	});
}

const askForServices = (session: Session): Session =>
	openPrompt(session, {
		title: 'Which groups are services?',
		help: 'Groups, with commas between them. Left empty, they are found from the plays.',
		text: session.timeline.setup.services?.join(',') ?? '',
		submit: (current, text) =>
			changeSetup(
				current,
				{services: text === '' ? undefined : wordsIn(text)},
				text === ''
					? 'The services are found from the plays'
					: `Took ${printable(text)} for services`,
			),
	});

const askForDrained = (session: Session): Session =>
	openPrompt(session, {
		title: 'Which hosts start out of service?',
		help: 'Hosts or patterns, with commas between them. Left empty, every host starts in service.',
		text: (session.timeline.setup.drained ?? targetsOf(session).map(({name}) => name)).join(','),
		submit(current, text) {
			const drained = wordsIn(text);
			const who = listHosts(drained.map(name => ({name})));
			return changeSetup(
				current,
				{drained},
				who ? `The run starts with ${who} drained` : 'No host starts drained',
			);
		},
	});

export const offerServices = (session: Session): Session =>
	openMenu(session, {
		title: 'Services',
		isSearchable: session.timeline.services.length > 6,
		items: [
			{label: 'Start with hosts drained…', choose: askForDrained},
			{label: 'Set a floor for the fleet or a group…', choose: current => askForFloor(current)},
			{label: 'Choose which groups are services…', choose: askForServices},
			...session.timeline.services.map((service): MenuItem => ({
				label: printable(service.name),
				detail: `${count(service.hosts.length, 'host')}, ${describeNeed(service)}`,
				choose: current => askForFloor(current, service),
			})),
		],
	});
