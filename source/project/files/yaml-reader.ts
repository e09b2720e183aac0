import type {Config} from '../config/read-config.js';
import {exitCodes, InputError, type Notice} from '../../base/input-error.js';
import {path} from '../../base/platform.js';
import type {SourceFile} from '../../base/position.js';
import {textValue} from '../../template/convert.js';
import {Float, type Variables} from '../../template/values.js';
import {parseTimestamp} from '../../template/python/time.js';
import {
	parseYamlValues,
	scalarValue,
	type ScalarReader,
	type YamlNode,
} from '../../template/yaml-values.js';
import {cached} from '../../base/cached.js';
import {combineVariables, noVariables} from '../combine-variables.js';
import {isEmpty, parseError, sourceText, variablesOf} from '../playbook/nodes.js';
import type {Disk} from './cached-files.js';
import {isJson} from './file-text.js';

export const yamlExtensions = ['.yml', '.yaml', '.json'];

export const isVaultText = (text: string) => text.startsWith('$ANSIBLE_VAULT');

const readScalar: ScalarReader = (scalar, node) => {
	const isDated = scalar.tag
		? scalar.tag === '!!timestamp'
		: scalar.isPlain && scalar.text[4] === '-';
	const value = (isDated ? parseTimestamp(scalar.text) : undefined) ?? scalarValue(scalar);
	return typeof value === 'string' && !scalar.isInert && value.includes('{')
		? textValue(value, node.at)
		: value;
};

/** JSON has floats that YAML 1.1 lacks, such as 1e3. */
const readJsonScalar: ScalarReader = (scalar, node) =>
	scalar.isPlain && /^-?\d.*e/i.test(scalar.text)
		? new Float(Number(scalar.text))
		: readScalar(scalar, node);

/** JSON has no tags, so Ansible writes `{"__ansible_vault": "..."}` for `!vault "..."`. */
const withTags = (json: string) =>
	json.replaceAll(
		/{(\s*)"__ansible_(unsafe|vault)" *:(\s*"[^"\\]*(?:\\.[^"\\]*)*"\s*)}/g,
		'$1!$2 $3',
	);

export const parseYaml = (file: SourceFile): YamlNode =>
	isJson(file.text)
		? parseYamlValues({...file, text: withTags(file.text)}, readJsonScalar)
		: parseYamlValues(file, readScalar);

/** Reads the project's YAML files, each once, and keeps what there is to say about them. */
export class Reader {
	readonly warnings: Notice[] = [];
	readonly vaultedFiles: string[] = [];
	readonly unreadFiles: string[] = [];
	private readonly warned = new Set<string>();
	private readonly documents = new Map<string, YamlNode>();
	private readonly variableFiles = new Map<string, Variables>();

	constructor(
		readonly disk: Disk,
		readonly config: Config,
	) {}

	warn({message, at, hint}: Notice) {
		const key = `${at?.file.path}:${at?.line}:${message}`;
		if (!this.warned.has(key)) {
			this.warned.add(key);
			this.warnings.push({message, at, hint});
		}
	}

	combine(...layers: readonly Variables[]): Variables {
		return combineVariables(layers, this.config.hashBehaviour);
	}

	/** A file's text. A vaulted file has none. */
	text(location: string): SourceFile {
		const file = this.disk.read(location);
		if (file.text.includes('\0')) {
			throw new InputError(`${file.name} is not UTF-8 text.`, {
				hint: 'It looks like UTF-16. Save it as UTF-8.',
				exitCode: exitCodes.parseError,
			});
		}

		if (file.text.includes('\uFFFD')) {
			const before = file.text.slice(0, file.text.indexOf('\uFFFD')).split('\n');
			const at = {file, line: before.length, column: before.at(-1)!.length + 1};
			this.warn({
				message: `${file.name} is not UTF-8, so a character here is lost.`,
				at,
				hint: 'Save it as UTF-8. Ansible refuses YAML in any other encoding.',
			});
		}

		if (!isVaultText(file.text)) {
			return file;
		}

		if (!this.vaultedFiles.includes(file.name)) {
			this.vaultedFiles.push(file.name);
			this.warn({
				message: `${file.name} is encrypted with Ansible Vault, so what it holds is unknown.`,
				hint: 'Give any value that steers the run with -e.',
			});
		}

		return {...file, text: ''};
	}

	document(location: string): YamlNode {
		return cached(this.documents, location, () => this.parse(location));
	}

	variables(location: string): Variables {
		return cached(this.variableFiles, location, () => {
			const node = this.documents.get(location) ?? this.parse(location);
			return isEmpty(node) ? noVariables : variablesOf(node, 'A file of variables');
		});
	}

	/** A file that `vars_files` names may also be a list of mappings. */
	playVariables(location: string): Variables {
		const {items} = this.document(location);
		return items
			? cached(this.variableFiles, `${location}\0`, () =>
					this.combine(...items.map(item => variablesOf(item, 'A file of variables'))),
				)
			: this.variables(location);
	}

	/** The variables in a file, or in every file under a folder. */
	variablesUnder(location: string): Variables {
		return combineVariables(
			this.variableFilesUnder(location, []).map(file => this.variables(file)),
			this.config.hashBehaviour,
		);
	}

	private parse(location: string): YamlNode {
		const root = parseYaml(this.text(location));
		const key = this.config.duplicateKeys === 'error' ? root.repeatedKey() : undefined;
		if (key) {
			const hint = 'duplicate_dict_key makes this an error. Remove one of the two.';
			throw parseError(`"${sourceText(key.value)}" is given twice.`, key.at, hint);
		}

		return root;
	}

	private variableFilesUnder(location: string, enclosing: readonly string[]): string[] {
		const kind = this.disk.kindOf(location);
		if (kind !== 'folder') {
			return kind ? [location] : [];
		}

		const real = this.disk.realPath(location);
		return (enclosing.includes(real) ? [] : this.disk.list(location)).flatMap(name => {
			const inner = path.join(location, name);
			const extension = path.extname(name);
			const isRead =
				extension === '' ||
				(this.config.yamlExtensions.includes(extension) && this.disk.kindOf(inner) === 'file');
			return isRead && !name.startsWith('.') && !name.endsWith('~')
				? this.variableFilesUnder(inner, [...enclosing, real])
				: [];
		});
	}
}
