import {printable} from '../../base/printable.js';
import {formatAnswerValue, parseSetting} from '../../setup/answer-flags.js';
import {InputError} from '../../base/input-error.js';
import {knownVersions} from '../../base/releases/release.js';
import {
	factProfiles,
	likelyProfile,
	type RunOptions,
	type SettableKeyword,
} from '../../engine/index.js';
import {writtenText} from '../../project/tasks/as-written.js';
import {changeSetup} from '../change-setup.js';
import {openPrompt, openMenu, type MenuItem} from '../overlay.js';
import {momentOf, openView, withMessage, type Session} from '../session.js';
import {offerAssumptions} from './assumptions.js';
import {offerPairs} from './tasks.js';
import {offerServices} from './services.js';

type Setting = {
	readonly name: string;
	readonly current: (session: Session) => string | undefined;
	/** The options with a value as typed. Empty text takes the change back. */
	readonly apply: (options: RunOptions, text: string) => RunOptions;
	/** What may be typed, or else the values to choose from. */
	readonly takes: string | readonly string[];
};

/** A keyword of the rollout play, as `--set` or the playbook has it. */
export function keywordText(session: Session, name: SettableKeyword): string | undefined {
	const given = session.timeline.setup.options.set?.[name];
	const written = momentOf(session).rollout?.keywords[name]?.value;
	const asWritten =
		written === undefined
			? undefined
			: writtenText(written).replace(/^(True|False)$/, word => word.toLowerCase());
	const text =
		given === undefined ? asWritten : given === null ? undefined : formatAnswerValue(given);
	return text?.replaceAll(/["']/g, '');
}

const keyword = (name: SettableKeyword, takes: Setting['takes'], unset?: string): Setting => ({
	name,
	takes,
	current: session => keywordText(session, name) ?? unset,
	apply(options, text) {
		const others = Object.entries(options.set ?? {}).filter(([other]) => other !== name);
		const given = text === '' ? [] : [parseSetting(`${name}=${text === 'none' ? '' : text}`)];
		return {...options, set: Object.fromEntries([...others, ...given])};
	},
});

const tags = (name: string, option: 'tags' | 'skipTags'): Setting => ({
	name,
	takes: 'Tags, with commas between them.',
	current: ({timeline}) => timeline.setup.options[option]?.join(','),
	apply: (options, text) => ({
		...options,
		[option]: text === '' ? undefined : text.split(',').map(tag => tag.trim()),
	}),
});

function readForks(text: string): number {
	if (!/^[1-9]\d{0,5}$/.test(text)) {
		throw new InputError('forks is a whole number from 1.');
	}

	return Number(text);
}

const settings: readonly Setting[] = [
	keyword('serial', 'A number, a share or a list: 3, 25% or 1,10%,50%. "none" removes it.'),
	keyword('max_fail_percentage', 'A number from 0 to 100. "none" removes it.'),
	keyword('any_errors_fatal', ['true', 'false'], 'false'),
	{
		...keyword('force_handlers', ['true', 'false']),
		current: session => String(momentOf(session).rollout?.forceHandlers ?? false),
	},
	keyword('strategy', ['linear', 'free', 'host_pinned'], 'linear'),
	{
		name: 'forks',
		takes: 'How many hosts Ansible works on at once.',
		current: ({timeline}) => String(timeline.setup.options.forks ?? timeline.project.config.forks),
		apply: (options, text) => ({
			...options,
			forks: text === '' ? undefined : readForks(text),
		}),
	},
	keyword('throttle', 'The most hosts that run a task at once. "none" removes it.'),
	tags('tags', 'tags'),
	tags('skip-tags', 'skipTags'),
	{
		name: 'limit',
		takes: 'A host pattern.',
		current: ({timeline}) => timeline.setup.options.limit,
		apply: (options, text) => ({...options, limit: text || undefined}),
	},
	{
		name: 'facts',
		takes: factProfiles,
		current: ({timeline}) => timeline.setup.options.facts ?? likelyProfile(timeline.project),
		apply: (options, text) => ({...options, facts: factProfiles.find(profile => profile === text)}),
	},
	{
		name: 'ansible-version',
		takes: knownVersions.toReversed(),
		current: ({timeline}) => timeline.project.release.version,
		apply: (options, text) => ({
			...options,
			ansibleVersion: text || undefined,
		}),
	},
];

const valueOf = (session: Session, {current}: Setting) => printable(current(session) ?? 'not set');

/** The options that are given, in one order, so that two sets of them can be compared. */
const summaryOf = ({set = {}, ...others}: RunOptions) =>
	JSON.stringify(
		[others, set].map(part =>
			Object.entries(part)
				.filter(([, value]) => value !== undefined)
				.sort(([a], [b]) => a.localeCompare(b)),
		),
	);

/** Whether the setting has a value of the user's that can be taken back. */
function isOverridden(
	{
		timeline: {
			setup: {options},
		},
	}: Session,
	{apply}: Setting,
): boolean {
	return summaryOf(apply(options, '')) !== summaryOf(options);
}

function set(session: Session, setting: Setting, text: string): Session {
	const {timeline} = session;
	const now = valueOf(session, setting);
	if (text === '' && !isOverridden(session, setting)) {
		return withMessage(session, `${setting.name} is still ${now}.`);
	}

	// The same value still counts, since other plays may have another.
	const given =
		text === now
			? `Set ${setting.name} to ${now}`
			: `Changed ${setting.name} from ${now} to ${printable(text)}`;
	const label = text === '' ? `Took back ${setting.name} ${now}` : given;
	return openView(
		changeSetup(
			session,
			{options: setting.apply(timeline.setup.options, text)},
			label,
			`Undone. ${setting.name} is ${now} again`,
		),
		'compare',
	);
}

function offerValues(session: Session, setting: Setting): Session {
	const {name, takes} = setting;
	const title = `What if ${name} were…`;
	const now = valueOf(session, setting);
	const canTakeBack = isOverridden(session, setting);
	if (typeof takes === 'string') {
		const ifEmpty = canTakeBack ? ' Left empty, it is as the project has it.' : '';
		const help = `It is ${now} now. ${takes}${ifEmpty}`;
		return openPrompt(session, {
			title,
			help,
			submit: (current, text) => set(current, setting, text),
		});
	}

	const item = (value: string): MenuItem => ({
		label: value || 'As the project has it',
		detail: value === now ? 'now' : undefined,
		choose: current => set(current, setting, value),
	});
	const values = canTakeBack ? [...takes, ''] : takes;
	return openMenu(session, {
		title,
		cursor: takes.findIndex(value => value !== now),
		items: values.map(value => item(value)),
	});
}

export const offerSettings = (session: Session): Session =>
	openMenu(session, {
		title: 'What if…',
		items: [
			...settings.map((setting): MenuItem => ({
				label: setting.name,
				detail: valueOf(session, setting),
				choose: current => offerValues(current, setting),
			})),
			{label: 'Answer an assumption…', choose: offerAssumptions},
			{label: 'Mark a drain or return step…', choose: offerPairs},
			{label: 'Services, floors and drained hosts…', choose: offerServices},
		],
	});
