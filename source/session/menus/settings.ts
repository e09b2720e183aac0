import {formatValue, parseSetting} from '../../analysis/answer-flags.js';
import {InputError} from '../../base/input-error.js';
import {printable} from '../../base/printable.js';
import {factProfiles, type RunOptions, type SettableKeyword} from '../../engine/inputs.js';
import {writtenText} from '../../engine/task-reference.js';
import {simulatedRelease} from '../../engine/variables/magic.js';
import {change} from '../changes.js';
import {ask, offer, type Item} from '../overlay.js';
import {momentOf, openView, type Session} from '../session.js';
import {shown} from '../task-label.js';
import {offerAssumptions} from './assumptions.js';
import {offerPairs} from './tasks.js';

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
	if (given !== undefined) {
		return given === null ? undefined : formatValue(given);
	}

	return written === undefined ? undefined : writtenText(written).replace(/^(True|False)$/, word => word.toLowerCase());
}

const keyword = (name: SettableKeyword, takes: Setting['takes']): Setting => ({
	name,
	takes,
	current: session => keywordText(session, name),
	apply(options, text) {
		const others = Object.entries(options.set ?? {}).filter(([other]) => other !== name);
		return {...options, set: Object.fromEntries(text === '' ? others : [...others, parseSetting(`${name}=${text === 'none' ? '' : text}`)])};
	},
});

const tags = (name: string, option: 'tags' | 'skipTags'): Setting => ({
	name,
	takes: 'Tags, with commas between them.',
	current: ({timeline}) => timeline.setup.options[option]?.join(','),
	apply: (options, text) => ({...options, [option]: text === '' ? undefined : text.split(',').map(tag => tag.trim())}),
});

function checked(text: string, form: RegExp, complaint: string): string {
	if (!form.test(text)) {
		throw new InputError(complaint);
	}

	return text;
}

const settings: readonly Setting[] = [
	keyword('serial', 'A number, a share or a list: 3, 25% or 1,10%,50%. "none" removes it.'),
	keyword('max_fail_percentage', 'A number from 0 to 100. "none" removes it.'),
	keyword('any_errors_fatal', ['true', 'false']),
	keyword('force_handlers', ['true', 'false']),
	keyword('strategy', ['linear', 'free', 'host_pinned']),
	{
		name: 'forks',
		takes: 'How many hosts Ansible works on at once.',
		current: ({timeline}) => String(timeline.setup.options.forks ?? timeline.project.config.forks),
		apply: (options, text) => ({...options, forks: text === '' ? undefined : Number(checked(text, /^[1-9]\d{0,5}$/, 'forks is a whole number from 1.'))}),
	},
	keyword('throttle', 'The most hosts that run a task at once. "none" removes it.'),
	tags('tags', 'tags'),
	tags('skip-tags', 'skipTags'),
	{
		name: 'limit', takes: 'A host pattern.', current: ({timeline}) => timeline.setup.options.limit, apply: (options, text) => ({...options, limit: text === '' ? undefined : text}),
	},
	{
		name: 'facts',
		takes: factProfiles,
		current: ({timeline}) => timeline.setup.options.facts ?? factProfiles[0],
		apply: (options, text) => ({...options, facts: factProfiles.find(profile => profile === text)}),
	},
	{
		name: 'ansible-version',
		takes: 'The release that ansible_version reports, such as 2.18.6.',
		current: ({timeline}) => timeline.setup.options.ansibleVersion ?? simulatedRelease,
		apply: (options, text) => ({...options, ansibleVersion: text === '' ? undefined : checked(text, /^\d+(?:\.\d+){0,2}$/, 'A release is numbers and dots, such as 2.18.6.')}),
	},
];

function set(session: Session, {name, current, apply}: Setting, text: string): Session {
	const label = `Changed ${name} from ${current(session) ?? 'not set'} to ${text || 'its default'}`;
	return openView(change(session, {options: apply(session.timeline.setup.options, text)}, shown(session.timeline, label)), 'compare');
}

function offerValues(session: Session, setting: Setting): Session {
	const {name, takes} = setting;
	const now = setting.current(session);
	if (typeof takes === 'string') {
		return ask(session, {title: `What if ${name} were…`, help: printable(`${takes} It is ${now ?? 'not set'} now.`), submit: (current, text) => set(current, setting, text)});
	}

	return offer(session, {
		title: `What if ${name} were…`,
		cursor: takes.findIndex(value => value !== (now ?? (name === 'strategy' ? 'linear' : 'false'))),
		items: [...takes, ''].map(value => ({label: value || 'its default', detail: value === now ? 'now' : undefined, choose: current => set(current, setting, value)})),
	});
}

export const offerSettings = (session: Session): Session => offer(session, {
	title: 'What if…',
	items: [
		...settings.map((setting): Item => ({label: setting.name, detail: shown(session.timeline, setting.current(session) ?? 'not set'), choose: current => offerValues(current, setting)})),
		{label: 'Answer an assumption…', choose: offerAssumptions},
		{label: 'Mark a drain or return step…', choose: offerPairs},
	],
});
