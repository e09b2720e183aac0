import {cached} from '../base/cached.js';

/** What is shown in place of a secret. */
export const mask = '********';

const words = (text: string) => new Set(text.split(' '));

/** Also as the end of a longer word, as in `dbpassword` and `rootpw`. */
const secretWord = new RegExp(
	'(?:pass(?:word|wd|phrase)|secret|token|credential|(?:api|auth|access|priv(?:ate)?)key)s?$' +
		'|^(?:db|root|admin|user|bind|ssh|become|require|key|store|key?store)?(?:pass|pwd?)$' +
		'|^(?:psk|creds|authorization|masterauth|webhook|cookie|dsn)$',
);

/** Most names that end in `key` hold a secret, but these kinds of key do not. */
const openKeys = words(
	'public pub authorized host apt rpm gpg repo signing cache sort primary foreign partition ' +
		'config group label tag dict item registry reg setting',
);

/** A name with one of these after its secret word is about a secret, as in `token_ttl`. */
const descriptions = words(
	'file files filename path paths dir folder name names url uri endpoint length size bits type ' +
		'ttl lifetime expiry expire expires expiration age days timeout policy enabled required ' +
		'auth authentication encryption algorithm method mode format lock prompt id ids version ' +
		'namespace header count changed created exists check result stat owner group user username',
);

/** Ansible's and nginx's own words, which only sound secret. */
const harmless = /^(?:update|use|is|has|enable|ask|no|num|max|min|proxy|fastcgi|uwsgi)_[a-z]+$/;

function judge(name: string): boolean {
	const parts = name
		.replaceAll(/(?<=[a-z])(?=[A-Z])/g, '_')
		.toLowerCase()
		.split(/[^a-z]+/)
		.filter(Boolean);
	const isSecretAt = (index: number) =>
		/^keys?$/.test(parts[index]!)
			? index > 0 && !openKeys.has(parts[index - 1]!)
			: secretWord.test(parts[index]!);
	const last = parts.findLastIndex((_, index) => isSecretAt(index));
	const isOwnWord = harmless.test(parts.join('_')) && !/^proxy_password$/i.test(name);
	// Such a name often holds `user:password`. After a secret word, `auth` names a way to log in.
	const isLogin = last === -1 && parts.length > 1 && parts.at(-1) === 'auth';
	return isLogin
		? !isOwnWord
		: last !== -1 && !isOwnWord && !parts.slice(last + 1).some(word => descriptions.has(word));
}

/** Every word above holds one of these, so most names are ruled out at once. */
export const soundsSecret = /pass|pw|secret|token|cred|key|psk|auth|webhook|cookie|dsn/i;

const judged = new Map<string, boolean>();

/** Whether a variable, an argument or a key is named like a password, a token or a private key. */
export const looksSecret = (name: string): boolean =>
	soundsSecret.test(name) && cached(judged, name, () => judge(name));
