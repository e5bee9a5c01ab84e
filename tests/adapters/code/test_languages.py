"""In each language: a route calls a service, which calls the sink. Each of the three runs a check from another file."""

import pytest

from lensgate.adapters.code.languages import GRAMMARS
from lensgate.adapters.code.outline import PlainOutline
from lensgate.adapters.code.source_cache import SourceCache
from lensgate.adapters.code.syntax import parse
from lensgate.domain.binary import extension
from lensgate.reports.formats import render
from tests.support.reviews import findings, proposal

PYTHON = {
    "app/db.py": """
        from app import checks
        from .checks import tidy as neat

        def lookup(name):
            name = checks.shorten(name)
            return run_sql("SINK" + neat(name))
    """,
    "app/checks.py": """
        WIDTH = "CONSTANT"

        def shorten(value):
            return "EARLIER"

        def tidy(value):
            return "CITED", WIDTH

        def vet(value):
            return "BY CALLER"

        def unused(value):
            return "UNRELATED"
    """,
    "app/service.py": """
        from app.checks import vet
        from app.db import lookup as db_lookup

        class Users:
            def get(self, name):
                vet(name)
                return db_lookup(name)
    """,
    "app/web.py": """
        from app.service import Users
        from app.session import signed_in

        @app.route(
            "/ROUTE",
        )
        @signed_in
        def show():
            return Users().get(request.args["name"])

        def other(options):
            return options.get("UNRELATED")
    """,
    "app/session.py": 'def signed_in(view):\n    return "MIDDLEWARE"\n',
    "legacy/checks.py": 'def tidy(value):\n    return "UNRELATED"\n',
}
JAVASCRIPT = {
    "src/db.js": """
        const { tidy: neat } = require("./checks");
        const checks = require("./checks");

        exports.lookup = async function (name) {
          name = checks.shorten(name);
          return pool.query(`SINK ${neat(name)}`);
        };
    """,
    "src/checks.js": """
        const WIDTH = "CONSTANT";
        const tidy = (value) => ["CITED", WIDTH];
        function unused() { return "UNRELATED"; }
        module.exports = {
          tidy,
          shorten(value) {
            return "EARLIER";
          },
          vet: (value) => "BY CALLER",
        };
    """,
    "src/service.js": """
        const db = require("./db");
        const {
          vet,
        } = require("./checks");

        module.exports = function (name) {
          vet(name);
          return db.lookup(name);
        };
    """,
    "src/web.js": """
        const findUser = require("./service");
        const signedIn = require("./session");

        function mount(app) {
          app.get("/ROUTE", signedIn, wrap(async (req, res) => {
            res.json(await findUser(req.query.name));
          }));
          app.get("/UNRELATED", (req, res) => res.end());
        }
    """,
    "src/session.js": 'module.exports = (req, res, next) => next("MIDDLEWARE");\n',
}
TYPESCRIPT = {
    "src/db.ts": """
        import { tidy as neat, type Name } from "@/checks/index.js";
        import * as checks from "./checks";

        export const lookup = async <T>(name: Name): Promise<T> => {
          name = checks.shorten(name);
          return pool.query<T>("SINK" + neat(name));
        };
    """,
    "src/checks/index.ts": 'export * from "./rules";\n',
    "src/checks/rules.ts": """
        export const WIDTH: string = "CONSTANT";
        export function tidy(value: string) { return ["CITED", WIDTH]; }
        export function shorten(value: string) { return "EARLIER"; }
        export function unused(value: string) { return "UNRELATED"; }
    """,
    "src/vet.ts": 'export default function (value: string) {\n  return "BY CALLER";\n}\n',
    "src/user.service.ts": """
        import inspect from "./vet";
        import { lookup } from "./db";

        export class UserService {
          async find(name: string) {
            inspect(name);
            return lookup(name);
          }
        }
    """,
    "src/web.tsx": """
        import { UserService } from "./user.service";
        import { SignedIn } from "./session";

        @Controller("users")
        export class Web {
          @Get("/ROUTE")
          @UseGuards(SignedIn)
          async show(@Query() name: string) {
            return <p>{await this.userService.find(name)}</p>;
          }

          other = (rows: string[]) => rows.find((row) => row === "UNRELATED");
        }
    """,
    "src/session.ts": 'export class SignedIn {\n  why = "MIDDLEWARE";\n}\n',
}
GO = {
    "store/db.go": """
        package store

        import (
            "fmt"
            rules "example.com/shop/checks"
        )

        func (s *Store) Lookup(name string) error {
            name = rules.Shorten(name)
            return s.db.Query(fmt.Sprintf("SINK %s", rules.Tidy(name)))
        }
    """,
    "checks/text.go": """
        package checks

        const (
            width = "CONSTANT"
            depth = "UNRELATED"
        )

        func Tidy(value string) string { return "CITED" + width }
        func Shorten(value string) string { return "EARLIER" }
    """,
    "web/vet.go": 'package web\n\nfunc vet(value string) string { return "BY CALLER" }\n',
    "web/service.go": """
        package web

        func findUser(name string) error {
            vet(name)
            return users.Lookup(name)
        }
    """,
    "web/handler.go": """
        package web

        func showUser(w http.ResponseWriter, r *http.Request) {
            findUser(r.FormValue("name"))
        }
    """,
    "web/routes.go": """
        package web

        func routes(mux *http.ServeMux) {
            mux.HandleFunc("GET /ROUTE", requireLogin(showUser))
        }
    """,
    "web/session.go": 'package web\n\nfunc requireLogin(next H) H { panic("MIDDLEWARE") }\n',
}
JAVA = {
    "src/main/java/shop/db/UserDao.java": """
        package shop.db;

        import shop.text.Checks;
        import static shop.text.Checks.tidy;

        public class UserDao {
            public User lookup(String name) {
                name = Checks.shorten(name);
                return jdbc.query("SINK" + tidy(name));
            }
        }
    """,
    "src/main/java/shop/text/Checks.java": """
        package shop.text;

        public class Checks {
            private static final String WIDTH = "CONSTANT";
            public static String tidy(String value) { return "CITED" + WIDTH; }
            public static String shorten(String value) { return "EARLIER"; }
            public static String unused(String value) { return "UNRELATED"; }
        }
    """,
    "src/main/java/shop/Names.java": 'class Names {\n    void vet(String value) { log("BY CALLER"); }\n}\n',
    "src/main/java/shop/UserService.java": """
        package shop;

        import shop.db.UserDao;

        class UserService {
            User get(String name) {
                rules.vet(name);
                return dao.lookup(name);
            }
        }
    """,
    "src/main/java/shop/Web.java": """
        package shop;

        @RestController
        class Web {
            @SignedIn
            @GetMapping("/ROUTE")
            User show(@RequestParam String name) {
                return service.get(name);
            }

            String other() { return options.get("UNRELATED"); }
        }
    """,
    "src/main/java/shop/SignedIn.java": '@interface SignedIn {\n    String why() default "MIDDLEWARE";\n}\n',
}
RUST = {
    "src/db.rs": """
        use crate::checks::{self, tidy as neat};

        impl Store {
            pub async fn lookup(&self, name: &str) -> Row {
                let name = checks::shorten(name);
                self.pool.execute(&format!("SINK {}", neat(name))).await
            }
        }
    """,
    "src/checks/mod.rs": """
        const WIDTH: &str = "CONSTANT";
        pub fn tidy(value: &str) -> String { join("CITED", WIDTH) }
        pub fn shorten(value: &str) -> &str { "EARLIER" }
        pub fn vet(value: &str) -> &str { "BY CALLER" }
        pub fn unused(value: &str) -> &str { "UNRELATED" }
    """,
    "src/service.rs": """
        use crate::db::Store;

        pub async fn find_user(store: &Store, name: &str) -> Row {
            crate::checks::vet(name);
            store.lookup(name).await
        }
    """,
    "src/web.rs": """
        use crate::service::find_user;

        pub async fn show(Path(name): Path<String>) -> Row {
            find_user(&STORE, &name).await
        }
    """,
    "src/main.rs": """
        mod web;
        use session::require_login;

        fn app() -> Router {
            Router::new()
                .route("/ROUTE", get(web::show))
                .layer(from_fn(require_login))
        }
    """,
    "src/session.rs": 'pub fn require_login() { panic!("MIDDLEWARE") }\n',
}
RUBY = {
    "lib/db.rb": """
        require_relative "checks"

        def lookup(name)
          name = Checks.shorten(name)
          DB.execute("SINK #{tidy(name)}")
        end
    """,
    "lib/checks.rb": """
        WIDTH = "CONSTANT"

        def tidy(value)
          ["CITED", WIDTH]
        end

        module Checks
          def self.shorten(value)
            "EARLIER"
          end
        end

        def vet(value)
          "BY CALLER"
        end

        def unused(value)
          "UNRELATED"
        end

        def signed_in(user)
          "MIDDLEWARE"
        end
    """,
    "lib/service.rb": "def find_user(name)\n  vet(name)\n  lookup(name)\nend\n",
    "lib/web.rb": 'get "/ROUTE" do\n  signed_in(session)\n  find_user(params[:name])\nend\n',
}
C = {
    "src/db.c": """
        #include "checks.h"

        int
        lookup(char *name)
        {
          name = shorten(name);
          return run_sql("SINK", tidy(name));
        }
    """,
    "src/checks.h": "char *shorten(char *value);\nint lookup(char *UNRELATED);\n",
    "src/checks.c": """
        #define WIDTH "CONSTANT"
        char *
        tidy(char *value)
        {
          return join("CITED", WIDTH);
        }
        char *shorten(char *value) { return "EARLIER"; }
        char *unused(char *value) { return "UNRELATED"; }
    """,
    "src/vet.c": 'void\nvet(char *value)\n{\n  puts("BY CALLER");\n}\nvoid signed_in(void) { puts("MIDDLEWARE"); }\n',
    "src/service.c": "int find_user(char *name) {\n  vet(name);\n  return lookup(name);\n}\n",
    "src/web.c": 'void serve(void) {\n  signed_in();\n  route("/ROUTE", find_user(query()));\n}\n',
}
CPP = {
    "src/db.cpp": """
        #include "checks.hpp"

        Row &Db::lookup(std::string name) {
          name = Checks::shorten(name);
          return run_sql("SINK" + tidy(name));
        }
    """,
    "src/checks.hpp": """
        constexpr auto WIDTH = "CONSTANT";
        template <class T>
        T tidy(T value) { return join("CITED", WIDTH); }
        class Checks {
        public:
          static std::string shorten(std::string value) { return "EARLIER"; }
          void unused() { puts("UNRELATED"); }
        };
    """,
    "src/vet.cc": 'namespace a {\nvoid vet(S s) { puts("BY CALLER"); }\nvoid signed_in() { puts("MIDDLEWARE"); }\n}\n',
    "src/service.cpp": "Row find_user(S name) {\n  vet(name);\n  return db->lookup(name);\n}\n",
    "src/web.cpp": 'void serve() {\n  route("/ROUTE", [] {\n    signed_in();\n    find_user(query());\n  });\n}\n',
}
C_SHARP = {
    "Shop/Data/Db.cs": """
        using Neat = Shop.Rules.Checks;

        namespace Shop.Data;
        public class Db {
            public Row Lookup(string name) {
                name = Neat.Shorten(name);
                return Run("SINK" + Neat.Tidy(name));
            }
        }
    """,
    "Shop/Rules/Checks.cs": """
        static class Checks {
            const string WIDTH = "CONSTANT";
            public static string Tidy(string value) => "CITED" + WIDTH;
            public static string Shorten(string value) => "EARLIER";
            public static string Unused(string value) => "UNRELATED";
            public static string Vet(string value) => "BY CALLER";
        }
    """,
    "Shop/Services/Users.cs": """
        using Shop.Data;
        class Users {
            public Row Find(string name) {
                Checks.Vet(name);
                return db.Lookup(name);
            }
        }
    """,
    "Shop/Web/Pages.cs": """
        using Shop.Services;
        class Pages {
            Users users;
            [HttpGet("/ROUTE")]
            [RequireLogin]
            public Row Show(string name) => users.Find(name);
            public Row Other() => rows.Find("UNRELATED");
        }
    """,
    "Shop/Web/RequireLogin.cs": 'class RequireLogin {\n    string why = "MIDDLEWARE";\n}\n',
}
KOTLIN = {
    "shop/data/Db.kt": """
        import shop.rules.tidy as neat
        import shop.rules.Limits

        fun lookup(raw: String): Row {
            val name = Limits.shorten(raw)
            return runSql("SINK" + neat(name))
        }
    """,
    "shop/rules/Checks.kt": """
        const val WIDTH = "CONSTANT"
        fun tidy(value: String) = "CITED" + WIDTH
        fun unused(value: String) = "UNRELATED"
        fun vet(value: String) = "BY CALLER"
        fun signedIn() = "MIDDLEWARE"
    """,
    "shop/rules/Limits.kt": 'object Limits {\n    fun shorten(value: String) = "EARLIER"\n}\n',
    "shop/users/Service.kt": """
        import shop.data.lookup
        import shop.rules.*

        fun findUser(name: String): Row {
            vet(name)
            return lookup(name)
        }
    """,
    "shop/users/Web.kt": '@GetMapping("/ROUTE")\nfun show(n: S) {\n  signedIn()\n  findUser(n)\n}\n',
}
PHP = {
    "app/Data/Db.php": r"""
        <?php
        use App\Rules\{Checks as Neat};

        class Db {
            public function lookup($name) {
                $name = Neat::shorten($name);
                return run_sql("SINK" . Neat::tidy($name));
            }
        }
    """,
    "app/Rules/Checks.php": """
        <?php
        const WIDTH = "CONSTANT";
        class Checks {
            public static function tidy($value) { return "CITED" . WIDTH; }
            public static function shorten($value) { return "EARLIER"; }
            public static function unused($lookup) { return "UNRELATED"; }
        }
        function vet($value) { return "BY CALLER"; }
        function signed_in() { return "MIDDLEWARE"; }
    """,
    "app/Users.php": r"""
        <?php
        use App\Data\Db;
        require_once __DIR__ . '/Rules/Checks.php';

        class Users {
            public function find($name) {
                vet($name);
                return $this->db->lookup($name);
            }
        }
    """,
    "routes/web.php": r"""
        <?php
        use App\Users;

        Route::get('/ROUTE', function (Users $users) {
            signed_in();
            return $users->find(request('name'));
        });
    """,
}
PROJECTS = {"py": PYTHON, "js": JAVASCRIPT, "ts": TYPESCRIPT, "go": GO, "java": JAVA, "rs": RUST, "rb": RUBY}
PROJECTS |= {"c": C, "cpp": CPP, "cs": C_SHARP, "kt": KOTLIN, "php": PHP}
WANTED = ("SINK", "CITED", "CONSTANT", "EARLIER", "BY CALLER", "/ROUTE", "MIDDLEWARE")


@pytest.mark.parametrize("language", PROJECTS)
def test_validators_in_other_files_and_the_route_two_calls_up_are_selected(project, language):
    files = PROJECTS[language]
    project.commit(files)
    for path in files:
        if grammar := GRAMMARS.get(extension(path)):
            assert parse(grammar, (project.repo.path / path).read_text(), []), f"{path} would test the fallback"
    excerpts = project.around(next(iter(files)), "SINK")
    shown = "\n".join(excerpt.text for excerpt in excerpts)
    assert [word for word in WANTED if word not in shown] == []
    assert "UNRELATED" not in shown
    assert [excerpt.role for excerpt in excerpts[:2]] == ["enclosing", "imports"]
    rows = [(each.path, row) for each in excerpts for row in range(each.start, each.end + 1)]
    assert len(rows) == len(set(rows))


@pytest.mark.parametrize("language", ["py", "go", "java", "rs"])
def test_files_that_do_not_parse_fall_back_to_plain_text(project, language):
    project.commit(PROJECTS[language])
    project.commit({path: (project.repo.path / path).read_text() + "\n<<<<<<< (\n" for path in PROJECTS[language]})
    cache = SourceCache(project.reader.snapshot)
    assert {type(source.outline) for source in cache.sources(list(PROJECTS[language]))} == {PlainOutline}
    shown = project.shown(next(iter(PROJECTS[language])), "SINK")
    assert [word for word in ("CITED", "EARLIER", "BY CALLER", "/ROUTE") if word not in shown] == []


# The definition around HERE is the lines from the second to the last but one.
ENCLOSING = [
    ("a.py", "f", "class A:\n  @one\n  @two(\n    1)\n  async def f(self):\n    g(lambda: HERE)\n  x = 1"),
    ("a.py", "f", "x = 1\n@HERE\ndef f():\n  pass\nx = 2"),
    ("a.py", "LIMITS", "x = 1\nLIMITS = {\n  'a': HERE,\n}\nx = 2"),
    ("a.py", "", "x = 1\nif x:\n  run(HERE)\nx = 2"),
    ("a.py", "f", "x = '\x0c\u2028é' # \x85\ndef f(é='\x0c'):\n  return HERE\nx = 2"),
    ("a.py", "f", "x = 1\r\ndef f():\r\n  return HERE\r\nx = 2\r"),
    ("a.py", "f", "x = 'a\rb' (\n@one(\n  1,\n)\ndef f(\n  a,\n):\n  return HERE\nx = 2"),
    ("a.js", "/x", "app.use(a);\napp.get('/x', auth, (req, res) => {\n  rows.map((r) =>\n HERE);\n});\nend();"),
    ("a.jsx", "Page", "a();\nexport const Page = () => (\n  <p>{HERE}</p>\n);\nb();"),
    ("a.ts", "f", "class A {\n  @One()\n  // why\n  @HERE()\n  f(): void {\n  }\n}"),
    ("a.ts", "A", "a();\n@One()\nexport class A {\n  HERE(): void;\n}\nb();"),
    ("a.go", "/x", 'func r() {\n  m.Get("/x", func(w W) {\n    HERE()\n  })\n}'),
    ("a.go", "T", "package a\ntype T struct {\n  HERE int\n}\nvar x = 1"),
    ("A.java", "A", "class A {\n  @Inject\n  A() {\n    run(() -> HERE);\n  }\n}"),
    ("a.rs", "f", 'use a;\n#[get("/x")]\n/// Why.\n#[inline]\nfn f() {\n  HERE();\n}\nfn g() {}'),
    ("a.rs", "f", "impl A {\n  #[HERE]\n  fn f() {\n  }\n}"),
    ("a.c", "f", "int x;\nstatic char *f(int a)\n{\n  if (a) {\n    HERE();\n  }\n}\nint y;"),
    ("a.php", "f", "class A {\n  public function f($a) {\n    HERE($a);\n  }\n}"),
    (
        "a.c",
        "f",
        "int x;\nint f(void) { /* why */\n#if A\n  if (a) {\n#else\n  if (b) {\n#endif\n  }\n  HERE();\n}\nint y;",
    ),
    ("a.c", "f", "int x;\nint f(void)\n{\n  goto out;\nout:\n  HERE();\n}\nint y;"),
    ("a.c", "f", "int x;\nstatic struct s *\nf(int a)\n{\n  HERE();\n}\nint y;"),
    ("a.c", "f", "BROKEN BY A MACRO;\nint f(void) {\n#if A\n  g();\n#endif\ndone:\n  struct s v = {HERE};\n}\nint y;"),
    ("a.c", "f", "BROKEN BY A MACRO;\nstatic struct s *\nf(int a,\n  int b)\n{\nout:\n  HERE();\n}\nint y;"),
    ("a.c", "f", "BROKEN BY A MACRO;\nstatic HERE *\nf(int a)\n{\n}\nint y;"),
    ("a.h", "t", "BROKEN BY A MACRO;\ntypedef struct {\n#if A\n  int HERE;\n#endif\n} t;\nint y;"),
    ("a.h", "M", "int x;\n#define M(a) \\\n  HERE(a)\nint y;"),
    ("a.cpp", "f", "namespace n {\ntemplate <class HERE>\nint &A::f() {\n  return x;\n}\n}"),
    ("a.cs", "P", "class A {\n  [One]\n  int P {\n    get => HERE;\n  }\n}"),
    ("a.kt", "f", "class A {\n  @One\n  fun String.f() {\n    run { HERE() }\n  }\n}"),
    ("a.php", "f", "<?php class A {\n  #[One]\n  function f() {\n    echo <<<X\nHERE\nX;\n  }\n}"),
    ("a.rb", "f", "class A\n  def self.f?\n    <<X\nHERE\nX\n  end\nend"),
    ("a.yaml", "", "a: 1\nb:\n  c: HERE\nd: 2"),
]


@pytest.mark.parametrize(("path", "name", "text"), ENCLOSING)
def test_the_enclosing_definition(project, path, name, text):
    project.repo.write({path: text + "\n"})
    found = project.commit({}).around(path, "HERE")[0]
    lines = text.split("\n")
    assert (found.name, found.start, found.end) == (name, 2, len(lines) - 1)
    assert found.text == "\n".join(lines[1:-1])


def test_a_rails_action_comes_with_its_callbacks_and_those_that_it_inherits(project):
    base = "class BaseController\n  before_action :sign_in\n\n  def sign_in\n    INHERITED\n  end\nend\n"
    orders = (
        "class OrdersController < BaseController\n  before_action :load_order, only: [:show, :other]\n\n"
        "  def other\n    UNRELATED\n  end\n\n\n\n  def show\n    render OLD\n  end\n\n\n\n"
        "  def load_order\n    OWN\n  end\nend\n"
    )
    project.commit({"app/base_controller.rb": base, "app/orders_controller.rb": orders})
    files = project.edit({"app/orders_controller.rb": orders.replace("OLD", "HERE")})
    for_finder = "\n".join(each.text for each in project.reader.around_hunks(files, 2000))
    for shown in (for_finder, project.shown("app/orders_controller.rb", "HERE")):
        wanted = ("before_action :load_order", "OWN", "before_action :sign_in", "INHERITED")
        assert [word for word in wanted if word not in shown] == []
        assert "UNRELATED" not in shown


@pytest.mark.parametrize(
    ("path", "statement", "use"),
    [("a.py", "from gzip import open", "open(name)"), ("a.rb", 'require "securerandom"', "SecureRandom.hex")],
)
def test_an_import_comes_with_its_use_120_lines_below(project, path, statement, use):
    code = "x = 1\n" * 120 + f"y = {use}\n"
    files = project.commit({path: code}).edit({path: f"{statement}\n{code}"})
    assert use in project.shown(path, statement)
    assert use in project.reader.uses_of_changed(files, 500)[0].text


@pytest.mark.parametrize("language", PROJECTS)
async def test_the_selection_reaches_every_voter_and_the_explanation(project, reviewer, language):
    sink, *_ = PROJECTS[language]
    project.commit(PROJECTS[language])
    project.repo.branch()
    project.repo.commit({sink: (project.repo.path / sink).read_text().replace("SINK", "SINK 2")})
    reviewer.on("findings", findings(proposal(sink, project.line(sink, "SINK"), "SINK 2")))

    result = await reviewer.review()

    assert [[word for word in WANTED if word not in seen.user] for seen in reviewer.seen("vote")] == [[], [], []]
    explained = render(result, "text", explain=True, width=400)
    elsewhere = {each.path for each in result.kept[0].votes[0].context} - {sink}
    assert len(elsewhere) >= 3
    assert [path for path in elsewhere if path not in explained] == []
