import type {Notice} from '../../base/input-error.js';
import {path} from '../../base/platform.js';
import type {Position, SourceFile} from '../../base/position.js';
import {toBoolean} from '../../template/convert.js';
import type {Disk} from '../files/cached-files.js';
import type {ProjectSources} from '../project.js';
import {badConfig, optionIn, parseSections, type Sections} from './config-file.js';
import {homeRule, type SettingRule} from './settings.js';
import {flagType, resolvePath, unquote, type ValueContext} from './value-types.js';

/** A setting that somebody set. With neither `at` nor `variable`, a scenario did. */
export type GivenSetting = {
	readonly name: string;
	readonly text: string;
	readonly at?: Position;
	readonly variable?: string;
};

export const systemFolder = '/etc/ansible';
const commentHint = 'A comment after a value starts with " ;".';

/** The places that Ansible takes its settings from: the environment, and then one file. */
export class SettingSources {
	readonly warnings: Notice[] = [];
	readonly file?: SourceFile;
	private readonly environment: ValueContext['environment'];
	private readonly sections: Sections;

	constructor(
		private readonly disk: Disk,
		private readonly sealed: ProjectSources['sealedConfig'],
	) {
		this.environment = sealed ? {} : disk.machine.environment;
		const location = sealed ? this.sealedFile(sealed.file) : this.findFile();
		this.file = location === undefined ? undefined : this.readFile(location);
		this.sections = this.file ? parseSections(this.file) : (new Map() as Sections);
	}

	given({names, variables, type}: SettingRule<unknown>): GivenSetting | undefined {
		const name = names[0]!;
		const own = this.sealed?.[name];
		if (own !== undefined) {
			return {name, text: own};
		}

		// An empty variable counts as unset where its type has no empty value.
		const isSet = (text?: string) => text !== undefined && !(text === '' && type.wants);
		const variable = variables.find(each => isSet(this.environment[each]));
		if (variable) {
			return {name, text: this.environment[variable]!, variable};
		}

		const option = names.map(each => optionIn(this.sections, each)).find(Boolean);
		return option && {name, text: unquote(option.text), at: option.at};
	}

	valueOf<Value>(rule: SettingRule<Value>): Value {
		const given = this.given(rule);
		if (!given) {
			return this.defaultOf(rule, this.ansibleHome());
		}

		const {name, text, at, variable} = given;
		const hint = at && commentHint;
		if (rule.type === flagType && text !== '' && toBoolean(text) === undefined) {
			const subject = variable ? `${variable}=${text}` : text;
			this.warnings.push({message: `Ansible takes "${subject}" as false.`, at, hint});
		}

		const value = rule.type.read(text, this.contextFor(at));
		if (value === undefined) {
			throw badConfig(`${variable ?? name} must be ${rule.type.wants}, not "${text}".`, at, hint);
		}

		return value;
	}

	/** Without `ansibleHome`, the value on a machine where nothing at all is set. */
	defaultOf<Value>({type, fallback}: SettingRule<Value>, ansibleHome?: string): Value {
		const text = fallback.replace(homeRule.fallback, unchanged => ansibleHome ?? unchanged);
		return type.read(text, this.contextFor())!;
	}

	private ansibleHome(): string | undefined {
		return this.given(homeRule) && this.valueOf(homeRule)[0];
	}

	/** A path in the file starts at the file's folder, and any other at the working folder. */
	private contextFor(at?: Position): ValueContext {
		const {disk, environment} = this;
		return {disk, environment, folder: at ? path.dirname(at.file.path) : disk.folder};
	}

	private readFile(location: string): SourceFile {
		const file = this.disk.read(location);
		if (!['.cfg', '.ini'].includes(path.extname(location))) {
			const message = `Ansible takes its settings only from a .cfg or .ini file, not ${file.name}.`;
			throw badConfig(message, undefined, 'Rename the file.');
		}

		if (this.disk.hadByteOrderMark(file)) {
			this.warnings.push({
				message:
					`${file.name} starts with a byte order mark (BOM). ` +
					'It is read without it here, but Ansible itself refuses it.',
				hint: 'Save it as UTF-8 without a BOM.',
			});
		}

		return file;
	}

	private existing(name: string): string | undefined {
		const location = this.disk.resolve(name);
		return this.disk.kindOf(location) === 'file' ? location : undefined;
	}

	private sealedFile(name: string | undefined): string | undefined {
		if (name !== undefined && !this.existing(name)) {
			throw badConfig(`Cannot find the file of settings ${name}.`);
		}

		return this.existing(name ?? 'ansible.cfg');
	}

	/** The first that exists is read, and no other. */
	private findFile(): string | undefined {
		return (
			this.namedFile() ??
			this.fileInWorkingFolder() ??
			this.existing('~/.ansible.cfg') ??
			this.existing(`${systemFolder}/ansible.cfg`)
		);
	}

	private namedFile(): string | undefined {
		const name = this.environment.ANSIBLE_CONFIG;
		if (!name) {
			return undefined;
		}

		const named = resolvePath(name, this.contextFor());
		const location = this.existing(named) ?? this.existing(path.join(named, 'ansible.cfg'));
		if (!location) {
			this.warnings.push({
				message: `ANSIBLE_CONFIG names ${name}, which does not exist, so Ansible passes it over.`,
			});
		}

		return location;
	}

	private fileInWorkingFolder(): string | undefined {
		const {disk} = this;
		const location = this.existing('ansible.cfg');
		if (!location || !disk.machine.fileSystem.isWorldWritable?.(disk.folder)) {
			return location;
		}

		this.warnings.push({
			message: 'Ansible ignores ansible.cfg here, because anyone may write to this folder.',
			hint: 'Run "chmod o-w .", or set ANSIBLE_CONFIG=ansible.cfg.',
		});
		return undefined;
	}
}
