import {exitCodes, InputError, type Notice} from '../base/input-error.js';
import {path} from '../base/platform.js';
import type {Position, SourceFile} from '../base/position.js';
import {toBoolean} from '../template/convert.js';
import type {Disk} from './files/disk.js';
import type {Config} from './project.js';

type Option = {text: string; readonly at: Position};
type Sections = Map<string, Map<string, Option>>;

const badConfig = (message: string, at: Position, hint?: string) =>
	new InputError(message, {at, hint, exitCode: exitCodes.badOption});

/**
 * The dialect of Python's configparser: `=` or `:`, indented continuation lines, and ` ;` before a
 * comment.
 */
function parseSections(file: SourceFile): Sections {
	const sections: Sections = new Map();
	let section: Map<string, Option> | undefined;
	let option: Option | undefined;
	for (const [index, raw] of file.text.split('\n').entries()) {
		const line = raw.replace(/(?:^|\s);.*/, '').trim();
		const at = {file, line: index + 1, column: raw.search(/\S/) + 1};
		if (line === '' || line.startsWith('#')) {
			continue;
		}

		const header = /^\[(.+)]/.exec(line)?.[1];
		const divider = line.search(/[=:]/);
		if (option && at.column > option.at.column) {
			option.text += `\n${line}`;
		} else if (header !== undefined) {
			if (sections.has(header)) {
				throw badConfig(`The section [${header}] appears twice.`, at, 'Join the two.');
			}

			section = new Map();
			sections.set(header, section);
			option = undefined;
		} else if (section && divider > 0) {
			const name = line.slice(0, divider).trim().toLowerCase();
			if (section.has(name)) {
				throw badConfig(`${name} is set twice in this section.`, at, 'Remove one of the two.');
			}

			option = {text: line.slice(divider + 1).trim(), at};
			section.set(name, option);
		} else {
			throw section
				? badConfig('This line is not a setting.', at, 'Write "name = value".')
				: badConfig('This line is in no section.', at, 'Put [defaults] above it.');
		}
	}

	return sections;
}

const commentHint = 'A comment after a value starts with " ;".';
const unquote = (text: string) => text.replace(/^(["'])(.*)\1$/s, '$2');

class Options {
	readonly warnings: Notice[] = [];

	constructor(
		private readonly sections: Sections,
		private readonly disk: Disk,
	) {}

	text(name: string, section = 'defaults'): string | undefined {
		const option = this.option(name, section);
		return option && unquote(option.text);
	}

	flag(name: string, fallback: boolean): boolean {
		const text = this.text(name);
		if (text && toBoolean(text) === undefined) {
			this.warnings.push({
				message: `Ansible takes "${text}" as false.`,
				at: this.option(name)!.at,
				hint: commentHint,
			});
		}

		return text === undefined ? fallback : (toBoolean(text) ?? false);
	}

	count(name: string, fallback: number): number {
		const text = this.text(name);
		if (text !== undefined && !/^[-+]?\d+(?:\.0*)?$/.test(text)) {
			throw badConfig(`${name} must be a whole number.`, this.option(name)!.at, commentHint);
		}

		return Number(text ?? fallback);
	}

	/** The first choice is the default. */
	choice<Choice extends string>(name: string, choices: readonly [Choice, ...Choice[]]): Choice {
		const text = this.text(name) ?? choices[0];
		const choice = choices.find(choice => choice === text);
		if (!choice) {
			throw badConfig(
				`${name} cannot be "${text}".`,
				this.option(name)!.at,
				`Use one of: ${choices.join(', ')}.`,
			);
		}

		return choice;
	}

	list(name: string, section?: string, separator = ','): string[] | undefined {
		return this.text(name, section)
			?.split(separator)
			.map(item => unquote(item.trim()))
			.filter(Boolean);
	}

	paths(name: string, separator: string, fallback: readonly string[] = []): string[] {
		const names = this.list(name, 'defaults', separator) ?? fallback;
		return names.map(name =>
			path.resolve(
				this.disk.folder,
				name
					.replace(/^(?:~|\$HOME)(?=\/|$)/, this.disk.machine.homeFolder)
					.replace(/^(?:{{CWD}}|\$PWD)/, '.'),
			),
		);
	}

	private option(name: string, section = 'defaults'): Option | undefined {
		return (
			this.sections.get(section)?.get(name) ??
			(this.sections.has(section) ? this.sections.get('DEFAULT')?.get(name) : undefined)
		);
	}
}

/**
 * Only the ansible.cfg in the project's folder counts, so that the settings are the same on every
 * machine.
 */
export function readConfig(disk: Disk): {config: Config; warnings: Notice[]} {
	const location = disk.resolve('ansible.cfg');
	const file = disk.kindOf(location) === 'file' ? disk.read(location) : undefined;
	const options = new Options(
		file ? parseSections(file) : new Map<string, Map<string, Option>>(),
		disk,
	);
	if (file && disk.hadByteOrderMark(file)) {
		options.warnings.push({
			message:
				'ansible.cfg starts with a byte order mark (BOM). ' +
				'It is read without it here, but Ansible itself refuses it.',
			hint: 'Save it as UTF-8 without a BOM.',
		});
	}

	const config: Config = {
		path: file?.path,
		forks: options.count('forks', 5),
		strategy: options.text('strategy') ?? 'linear',
		anyErrorsFatal: options.flag('any_errors_fatal', false),
		forceHandlers: options.flag('force_handlers', false),
		gathering: options.choice('gathering', ['implicit', 'explicit', 'smart']),
		hashBehaviour: options.choice('hash_behaviour', ['replace', 'merge']),
		errorOnMissingHandler: options.flag('error_on_missing_handler', true),
		injectFactsAsVars: options.flag('inject_facts_as_vars', true),
		allowBrokenConditionals: options.flag('allow_broken_conditionals', false),
		tags: options.list('run', 'tags') ?? [],
		skipTags: options.list('skip', 'tags') ?? [],
		privateRoleVars: options.flag('private_role_vars', false),
		invalidTaskAttributeFailed: options.flag('invalid_task_attribute_failed', true),
		inventories: options.paths('inventory', ','),
		ignoredInventoryExtensions:
			options.list('ignore_extensions', 'inventory') ?? options.list('inventory_ignore_extensions'),
		rolesPath: options.paths('roles_path', ':', [
			'~/.ansible/roles',
			'/usr/share/ansible/roles',
			'/etc/ansible/roles',
		]),
		collectionsPath: options.paths(
			'collections_path',
			':',
			options.list('collections_paths', 'defaults', ':') ?? [
				'~/.ansible/collections',
				'/usr/share/ansible/collections',
			],
		),
		pluginPaths: {
			filter: options.paths('filter_plugins', ':'),
			test: options.paths('test_plugins', ':'),
			lookup: options.paths('lookup_plugins', ':'),
		},
	};
	return {config, warnings: options.warnings};
}
