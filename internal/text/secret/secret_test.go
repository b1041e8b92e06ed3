package secret

import (
	"encoding/base64"
	"slices"
	"strings"
	"testing"
)

// Keys are built from parts, so that no scanner takes this file for a leak.
var (
	random = strings.Repeat("q7Zk", 2) + "R2mX9vLp4Tn8Wc3Yd6Hb"
	uuid   = "3f2b8c1e-9a47-4d60-" + "b1e5-7c0d2a9e6f48"
)

// In each line § stands for the credential.
var places = []string{
	"curl -u ana:§ https://shop.example/api", "curl -sSu 'ana:§' x", `curl --user="ana:§" x`, "curl -uana:§ x",
	"smbclient -U ana%§ //box/share",
	"mysql -h db -u ana -p§ shop", "mysqldump \\\n  -u ana \\\n  -p'§' shop", "sshpass -p § ssh -p 22 box", "sshpass -p'§' ssh box",
	"redis-cli -h box -a § ping", "docker login -u ana -p § registry.example", "sqlcmd -S db -P § -Q go", "unzip -P § stock.zip",
	"echo '§' | sudo -S true", "echo § | docker login --password-stdin", "openssl rsa -passin pass:§ -in k",
	"sudo -S apt update <<< §", "till config set accounts.adminPassword § --quiet",
	"CREATE USER ana IDENTIFIED BY '§';",
	"wget --password=§ x", "tool --db-password § --verbose", "PGPASSWORD=§ psql", "export DB_PASS='§'", "MYSQL_PWD=§ mysql",
	`{"password": "§", "user": "ana"}`, `{\"password\": \"§\"}`, "password: §\nuser: ana", "**Password:** §", "The password is §.",
	"Log in with password `§` first.", "postgres://ana:§@db.example:5432/shop", "https://shop.example/login?user=ana&pw=§&next=1",
}

var keyPlaces = []string{
	`-H "Authorization: Basic §"`, "Authorization: Token §", "authorization: Bot §", `{"Authorization": "Basic §"}`, "Authorization: §",
	"Proxy-Authorization: Shop-Key §", "-H 'X-Api-Key: §' x", "Ocp-Apim-Subscription-Key: §", "https://maps.example/v1?key=§&q=1",
	"https://wx.example/?q=1&appid=§", "[feed](https://blob.example/f?sv=1&sig=§)", "WEATHER_KEY=§ ./run", `weatherKey = "§"`,
	"SECRET_KEY_BASE=§",
	"API_KEY_2: §", "tool --key § go", "curl -u §: https://pay.example", "https://§@git.example/shop.git", "${SHOP_TOKEN:-§}",
	"https://api.telegram.org/bot" + "7012345678:§/sendMessage", "https://flows.example/webhook/§", "https://hc-ping.com/§",
	"aws configure set aws_secret_access_key §", "npm config set //registry.example/:_authToken §",
	"Use the API key §.", "The password for the till is § now", "Incorrect API key provided: §", "token:\n  §\n",
	"S" + "G.§", "tv" + "ly-§",
}

func TestRedactMasksByPosition(t *testing.T) {
	check := func(place, credential string) {
		t.Helper()
		got := Redact(strings.Replace(place, "§", credential, 1))
		if want := strings.Replace(place, "§", strings.Repeat("*", len(credential)), 1); got != want {
			t.Errorf("with %s:\n got %s\nwant %s", credential, got, want)
		}
	}
	for _, place := range places {
		for _, credential := range []string{"marmalade", "Plum(tree;9", "p/q@r!sTu", "Grüße77"} {
			check(place, credential)
		}
	}
	for _, place := range keyPlaces {
		check(place, random)
	}
	check(`curl -b "§" x`, "sid=marmalade")
	check("The secret is then §", "k3/"+random+"+x")
	check("Cookie: §", "sid=marmalade; theme=dark")
	check(`password = "§"`, `two words \" and more`)
	check("7012345678:§ is the bot", random+"Jf5Ns_e")
	check("S"+"G.§ sends mail", random[:22]+"."+random)
	check("WEATHER_KEY=§", "marmalade")
	check("WEATHER_KEY=§ x", strings.Repeat(random, 100))
}

func TestRedactLeavesOrdinaryText(t *testing.T) {
	for _, text := range []string{
		"mkdir -p reports && ssh -p 2222 box", "mysql -u ana -p shop", "docker run -u 1000:1000 -p 80:80 shop", "date -u +%H:%M", "sort -u a.txt",
		"Sort it (`sort -u`),then count", "rsync -a box:shop .",
		`mysql shop | claude -p "Count the rows"`, `curl -u "ana:$SHOP_PASSWORD" x`, "Authorization: Bearer ${TOKEN}", "API_KEY=<your-key>",
		"TOKEN_FILE=/run/secrets/shop", "SSH_KEY=~/.ssh/id", `key = os.environ["SHOP_KEY"]`, "sorted(rows, key=len)", "The key is patience.",
		"First pass: read everything.", "The password is kept in the vault.", "Password: required", "Reset the password before noon.",
		"Authorization: the owner must agree", "https://shop.example:8443/a@b", "git@host.example:shop/stock.git", "max_tokens=4096",
		"https://docs.example/d/" + random, "docker login --password-stdin x", "echo done | tee log", "Key: Answer briefly",
		"The token is renewed by stock-report-2026", "Read the key from Keys2026/shop.txt", "git config set user.name Ana", "git checkout -b fix-1",
		"till config set section.key value",
	} {
		if got := Redact(text); got != text {
			t.Errorf("%s became %s", text, got)
		}
	}
}

func isReported(text string) bool {
	return slices.ContainsFunc(Find(text), func(s Span) bool { return s.Likely })
}

func signed(claims string) string {
	encode := base64.RawURLEncoding.EncodeToString
	return encode([]byte(`{"alg":"HS256"}`)) + "." + encode([]byte(claims)) + "." + random
}

func TestSamplesAndIDsAreMaskedButNotReported(t *testing.T) {
	for _, text := range []string{
		`<img src="https://files.example.com/o/dial.png?alt=media&#x26;token=` + uuid + `">`,
		`![dial](https://files.example.com/o/dial?alt=media\&token=` + uuid + ")", "https://cdn.example.com/manual.PDF?token=" + random,
		`{"file_token": "` + random + `"}`, "nextPageToken=" + random, `--password "MyP@ssw0rd!"`, `owner_password = "owner123"`,
		"ADMIN_PASSWORD=Admin123!", "password: StrongP@ss19", "password: YWRtaW4=",
		"sk_" + "test_abcdef0123456789abcdef", signed(`{"name":"John Doe"}`),
		"token = oauth2ClientValue", "secret: process.env.SHOP_OAUTH2_Client_Value_For_Production", "password: vault:shop/db2",
	} {
		if isReported(text) || !strings.Contains(Redact(text), "***") {
			t.Errorf("reported %v, masked as %s", isReported(text), Redact(text))
		}
	}
}

func TestRealCredentialsAreReported(t *testing.T) {
	for _, text := range []string{
		"https://api.example.com/stock.json?token=" + uuid, "https://maps.example.com/tile.png?api_key=" + random, "access_token: " + uuid,
		"https://raw.example.com/dial.png?token=gh" + "p_" + random, "See dial.png? token=" + random,
		"token = " + random, "password = plumTree91",
		"DB_PASSWORD=Quince481!", "postgres://ana:Quince481@db/shop", signed(`{"role":"service"}`),
	} {
		if !isReported(text) {
			t.Errorf("%s is not reported", text)
		}
	}
}

func FuzzRedact(f *testing.F) {
	for _, place := range slices.Concat(places, keyPlaces, []string{signed("{}"), "-----BEGIN " + "PRIVATE KEY-----\n§\n", "a.png?token=§"}) {
		f.Add(strings.Replace(place, "§", random, 1))
	}
	f.Fuzz(func(t *testing.T, text string) {
		masked, found := Redact(text), RedactFound(text)
		if len(masked) != len(text) || len(found) != len(text) {
			t.Fatalf("%d bytes became %d and %d", len(text), len(masked), len(found))
		}
		for i := range len(text) {
			isLineEnd := text[i] == '\n' || text[i] == '\r'
			if masked[i] != text[i] && (masked[i] != '*' || isLineEnd) || found[i] == '*' && masked[i] != '*' {
				t.Fatalf("%q became %q", text, masked)
			}
		}
	})
}

func BenchmarkRedact(b *testing.B) {
	for _, piece := range []string{"Count the shelves and write the total. ", "key=", "a://", `password "`, "-u ", "echo ", "Cookie:", "SG."} {
		text := strings.Repeat(piece, 1<<20/len(piece))
		b.Run(piece, func(b *testing.B) {
			b.SetBytes(int64(len(text)))
			for b.Loop() {
				Redact(text)
			}
		})
	}
}
